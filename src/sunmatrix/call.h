// Calls on block matrices. Each names what it reads and writes, and gn_call_begin checks all of it:
//
//   GN_OPERANDS(operands, gn_vector_operand("input", GN_READ, x, length),
//               gn_matrix_operand(GN_WRITTEN, A, &gn_dense_format, NULL));
//   GnCall call;
//   if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands)) call.status = launch(...);
//   return gn_call_end(&call);
#pragma once

#include "nvector/cuda/call.h"
#include "nvector/cuda/device/kernels/kernels.h"
#include "sunmatrix/matrix.h"
#include "sunmatrix/ranks.h"

#define GN_OPERANDS(variable, ...)                                                             \
  const GnNamedOperand variable##_list[] = {__VA_ARGS__};                                      \
  const GnOperands variable = {.named = variable##_list,                                       \
                               .named_count = sizeof variable##_list / sizeof(GnNamedOperand), \
                               .unwrap = gn_unwrap_local}

static inline GnNamedOperand gn_vector_operand(const char* name, GnAccess access, N_Vector v,
                                               size_t length) {
  return (GnNamedOperand){name, length, .vector = v, .access = access};
}

// The operand is absent if v is NULL.
static inline GnNamedOperand gn_optional_input(const char* name, N_Vector v, size_t length) {
  return gn_vector_operand(v ? name : NULL, GN_READ, v, length);
}

static inline GnNamedOperand gn_buffer_operand(const char* name, GnAccess access, GnBuffer* buffer,
                                               const GnBlocks* shape) {
  return (GnNamedOperand){name, gn_row_count(shape), .buffer = buffer, .access = access};
}

// The call is refused unless A has this format and this shape. A NULL shape matches any.
GnNamedOperand gn_matrix_operand(GnAccess access, SUNMatrix A, const GnFormat* format,
                                 const GnBlocks* shape);

// ---- For a call that has begun

static inline bool gn_call_is_on_host(const GnCall* call) {
  return gn_is_on_host(call->dispatch.context);
}

// Stores a launch's status in the call. On success, counts the launch and the values that it moves.
void gn_call_launched(GnCall* call, GnStatus status, size_t values);

// A search for the least index that meets some condition, with a function for each backend. The
// kernel ends with deliver_least_index.
typedef struct {
  size_t (*on_host)(const void* work);
  cudaError_t (*on_device)(const void* work, const GnScratch* scratch, const GnLaunch* launch);
} GnSearch;

// Runs the search and waits for its index. Returns GN_NO_INDEX if there is none, or if the call
// fails.
size_t gn_call_search(GnCall* call, const GnSearch* search, const void* work, size_t values);

// Copies between `host` and `device`, which is in the buffer's kind of memory, and waits. Does
// nothing if the call has failed.
void gn_call_copy(GnCall* call, const GnBuffer* buffer, bool to_device, void* device, void* host,
                  size_t bytes);

// Fails the call if an operand has a sticky error, so that the caller is told that the values
// cannot be trusted. Returns whether the call can go on.
static inline bool gn_call_is_trusted(GnCall* call) {
  if (!gn_failed(call->status)) call->status = call->inherited;
  return !gn_failed(call->status);
}
