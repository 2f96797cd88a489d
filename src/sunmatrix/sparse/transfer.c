// Moving a sparse block matrix's arrays between the host and the device.
#include "sunmatrix/sparse/sparse.h"

void gn_copy_sparse_arrays(GnCall* call, const GnSparse* sparse, bool to_device,
                           GnSparseBlocks host) {
  const GnBuffer* buffer = &sparse->matrix.buffer;
  const GnSparseBlocks* a = &sparse->arrays;
  if (host.values)
    gn_call_copy(call, buffer, to_device, a->values, host.values,
                 a->count * a->entries * sizeof(GnReal));
  if (host.starts)
    gn_call_copy(call, buffer, to_device, a->starts, host.starts, (a->rows + 1) * sizeof(int));
  if (host.indices)
    gn_call_copy(call, buffer, to_device, a->indices, host.indices, a->entries * sizeof(int));
}

SUNErrCode gn_sparse_transfer(const char* function, SUNMatrix A, bool to_device,
                              GnSparseBlocks host) {
  GN_OPERANDS(operands,
              gn_matrix_operand(to_device ? GN_WRITTEN : GN_READ, A, &gn_sparse_format, NULL));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands)) {
    GnSparse* sparse = gn_sparse_of(A);
    if (to_device && host.values) sparse->arrays.missing_diagonal = 0;
    if (to_device && (host.starts || host.indices)) sparse->pattern = gn_new_pattern();
    gn_copy_sparse_arrays(&call, sparse, to_device, host);
    (void)gn_call_is_trusted(&call);
  }
  return gn_call_end(&call);
}
