// The begin/end pair around any work on vectors and buffers.
//
//   GnCall call;
//   if (gn_call_begin(&call, __func__, GN_CALL_DIRECT, &operands)) {
//     GnReal* z = gn_call_array(&call, &operands.z, 0, 0);
//     call.status = launch(z, call.length, call.dispatch.launch);
//   }
//   return gn_call_end(&call);
//
// All operands are checked before any is written, and nothing is allocated, whatever their number.
#pragma once

#include <nvector/nvector_cuda.h>

#include "common/linkage.h"
#include "common/report.h"
#include "nvector/cuda/context/dispatch.h"
#include "nvector/cuda/operands.h"
#include "runtime/device.h"

// What the work is. Steps and direct work follow the first operand's streaming policy. Reductions
// and requests follow its reduction policy, and fail if an operand has a sticky error.
typedef enum {
  GN_CALL_DIRECT,     // launched by the caller itself, after any deferred work on the operands
  GN_CALL_STEPS,      // element-wise steps, which may be deferred
  GN_CALL_REDUCTION,  // which is complete before the call ends
  GN_CALL_REQUEST     // a reduction that is left running
} GnCallKind;

typedef struct {
  // For the caller, once the operands have been accepted.
  N_Vector first;  // the first operand, unwrapped; NULL if it is a buffer or any was bad
  size_t length;
  GnDispatch dispatch;
  GnStatus status;     // the caller stores the outcome of its work here
  GnStatus inherited;  // the first sticky error among the operands

  // For call.c and call_check.c alone.
  const char* function;
  GnCallKind kind;
  const GnOperands* operands;
  N_Vector first_as_passed;
  GnDeviceGuard guard;
  bool ended;
  bool other_stream;               // an operand is on another stream than the call
  bool queued_work;                // an operand's queue holds steps
  bool host_access;                // code on the CPU works on the array of a managed operand
  bool must_wait;                  // so the call waits for its work before it returns
  bool refused;                    // the caller made a mistake, and no value has changed
  char refusal[GN_MESSAGE_BYTES];  // what the mistake was
} GnCall;

// Checks the operands, makes their device current, and orders the call's stream after all earlier
// work on them. Returns whether there is work to do, which is so unless something failed or the
// vectors are empty. gn_call_end must follow in either case, and `operands` must last until then.
bool gn_call_begin(GnCall* call, const char* function, GnCallKind kind, const GnOperands* operands)
    GN_INTERNAL_EXPORT(gn_call_begin);

// For one of the call's vectors, which is not NULL. One that is no wrapper is returned as it is.
static inline N_Vector gn_call_unwrap(const GnCall* call, N_Vector v) {
  if (call->operands->unwrap != NULL) (void)call->operands->unwrap(&v, NULL);
  return v;
}

// The array of one of the call's vectors, or NULL if that is NULL.
static inline GnReal* gn_call_vector(const GnCall* call, N_Vector v) {
  if (v == NULL) return NULL;
  SUNMemory memory = ((N_VectorContent_Cuda)gn_call_unwrap(call, v)->content)->device_data;
  return memory != NULL ? (GnReal*)memory->ptr : NULL;
}

// The array of one of a loop's operands in one step, or NULL if the operand is absent.
static inline GnReal* gn_call_array(const GnCall* call, const GnOperand* operand, size_t row,
                                    size_t list_index) {
  return gn_call_vector(call, gn_vector_at(operand, row, list_index));
}

// Where the errors of a call go: to the SUNContext of the first operand that is not NULL.
SUNContext gn_sunctx_of(const GnOperands* operands);

// Fails the call because of a mistake in its arguments, before it has changed any value. Its
// outputs will get a sticky error.
__attribute__((cold, format(printf, 3, 4))) void gn_call_refuse(GnCall* call, SUNErrCode code,
                                                                const char* format, ...)
    GN_INTERNAL_EXPORT(gn_call_refuse);

// For work whose result the host needs. Returns false, and fails the call, if the stream is being
// captured into a graph.
bool gn_call_may_wait(GnCall* call) GN_INTERNAL_EXPORT(gn_call_may_wait);

// Orders the operands' streams after the work, sets sticky errors, gives each written buffer a new
// version, counts the call, restores the caller's device and reports any failure. Returns the
// call's code.
SUNErrCode gn_call_end(GnCall* call) GN_INTERNAL_EXPORT(gn_call_end);

// Work that calls the user's code, such as a memory helper, declares its GnCall with this. If that
// code throws, the call is then ended as a failure, without a report.
#define GN_ENDED_ON_EXCEPTION GN_CLEANUP(gn_call_unwind)
void gn_call_unwind(GnCall* call) GN_INTERNAL_EXPORT(gn_call_unwind);
