// Moving a block matrix's values, and the addresses of its blocks, between the host and the device.
#include <stdlib.h>

#include "sunmatrix/matrix.h"

void gn_copy_in_call(GnCall* call, N_Vector buffer, SUNMemory on_device, bool to_device, void* host,
                     size_t bytes) {
  GnMemory on_host = gn_memory_view(host, SUNMEMTYPE_HOST, bytes);
  bool waited = false;
  call->status = gn_backend(buffer)->copy(
      gn_content(buffer)->mem_helper, to_device ? on_device : &on_host,
      to_device ? &on_host : on_device, bytes, call->dispatch.launch.stream, &waited);
  if (waited) gn_context_count(call->dispatch.context, GNOMON_COUNTER_WAITS, 1);
}

static SUNErrCode copy(const char* function, N_Vector buffer, bool to_device, void* host,
                       size_t bytes) {
  const GnOperands operands = {1, 1, .x = gn_only_if(!to_device, gn_one(buffer)),
                               .z = gn_only_if(to_device, gn_one(buffer))};
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands) && !host)
    gn_call_refuse(&call, SUN_ERR_ARG_CORRUPT, "the host's array is NULL");
  if (!gn_failed(call.status))
    gn_copy_in_call(&call, buffer, gn_content(buffer)->device_data, to_device, host, bytes);
  // As a vector's copies do, so that values that cannot be trusted do not leave unnoticed.
  if (!gn_failed(call.status)) call.status = call.inherited;
  return gn_call_end(&call);
}

SUNErrCode gn_matrix_transfer(const char* function, SUNMatrix A, bool to_device, GnReal* host) {
  GnMatrix* matrix = gn_check_matrix(A, function);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  if (to_device && host) matrix->factored_by = NULL;
  return copy(function, matrix->buffer, to_device, host,
              gn_value_count(&matrix->blocks) * sizeof(GnReal));
}

SUNErrCode Gnomon_CopyBlocksToDevice(SUNMatrix A, const sunrealtype* values) {
  // SUNMemory has no constant pointer, and a copy only reads its source.
  const union {
    const GnReal* given;
    GnReal* source;
  } host = {values};
  return gn_matrix_transfer(__func__, A, true, host.source);
}

SUNErrCode Gnomon_CopyBlocksFromDevice(SUNMatrix A, sunrealtype* values) {
  return gn_matrix_transfer(__func__, A, false, values);
}

// ---- The addresses of the blocks

typedef struct {
  GnReal** on_host;
  N_Vector buffer;
} Addresses;

static void free_addresses(const Addresses* addresses) {
  free((void*)addresses->on_host);
  N_VDestroy_Cuda(addresses->buffer);
}

static void make_block_pointers(const char* function, GnMatrix* matrix) {
  const size_t count = matrix->blocks.count;
  Addresses made GN_CLEANUP(free_addresses) = {0};
  made.buffer = gn_new_buffer(function, matrix->buffer, gn_private(matrix->buffer)->managed,
                              count * sizeof(GnReal*));
  if (!made.buffer) return;
  made.on_host = calloc(count, sizeof(GnReal*));
  if (!made.on_host) {
    gn_report(matrix->buffer->sunctx, function, SUN_ERR_MALLOC_FAIL,
              "no host memory for the blocks' addresses");
    return;
  }
  for (size_t block = 0; block < count; block++)
    made.on_host[block] = gn_block_at(&matrix->blocks, block);
  if (copy(function, made.buffer, true, (void*)made.on_host, count * sizeof(GnReal*)) ==
      SUN_SUCCESS) {
    matrix->block_pointers = made.buffer;
    made.buffer = NULL;
  }
}  // NOLINT(clang-analyzer-unix.Malloc): it misses cleanups

GnReal** gn_block_pointers(const char* function, SUNMatrix A) {
  GnMatrix* matrix = gn_check_matrix(A, function);
  if (matrix && !matrix->block_pointers) make_block_pointers(function, matrix);
  return matrix && matrix->block_pointers ? gn_content(matrix->block_pointers)->device_data->ptr
                                          : NULL;
}
