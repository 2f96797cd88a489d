// What a call on matrices must check beyond what gn_call_begin does.
#include "sunmatrix/matrix.h"

bool gn_require_matrix(GnCall* call, const GnMatrix* matrix) {
  if (!matrix && !gn_failed(call->status))
    gn_call_refuse(call, SUN_ERR_ARG_WRONGTYPE,
                   "a matrix is NULL, or not a block matrix of Gnomon's");
  return matrix && !gn_failed(call->status);
}

bool gn_require_same_shape(GnCall* call, GnBlocks given, GnBlocks needed) {
  if (given.count != needed.count || given.rows != needed.rows || given.columns != needed.columns)
    gn_call_refuse(call, SUN_ERR_ARG_DIMSMISMATCH,
                   "the matrix has %zu blocks of %zu by %zu, but needs %zu of %zu by %zu",
                   given.count, given.rows, given.columns, needed.count, needed.rows,
                   needed.columns);
  else if (given.order != needed.order)
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the matrix is for vectors in the other order");
  return !gn_failed(call->status);
}

bool gn_require_shape(GnCall* call, const GnMatrix* matrix, const GnBlocks* shape) {
  return gn_require_matrix(call, matrix) && gn_require_same_shape(call, matrix->blocks, *shape);
}

bool gn_require_length(GnCall* call, const char* role, N_Vector v, size_t length) {
  if ((size_t)gn_content(v)->length != length)
    gn_call_refuse(call, SUN_ERR_ARG_DIMSMISMATCH,
                   "the %s has length %lld, but the matrix needs %zu", role,
                   (long long)gn_content(v)->length, length);
  return !gn_failed(call->status);
}

bool gn_require_vectors(GnCall* call, N_Vector input, size_t input_length, N_Vector output,
                        size_t output_length, bool may_be_the_same) {
  if (!gn_require_length(call, "input", input, input_length) ||
      !gn_require_length(call, "output", output, output_length))
    return false;
  const GnReal* from = gn_device_array(input);
  const GnReal* to = gn_device_array(output);
  const size_t reach = (uintptr_t)from < (uintptr_t)to ? input_length : output_length;
  if (from == to ? !may_be_the_same : gn_partly_overlap(from, to, reach))
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the output overlaps the input");
  return !gn_failed(call->status);
}

void gn_count_launch(const GnCall* call, size_t values) {
  if (gn_failed(call->status)) return;
  gn_context_count(call->dispatch.context, GNOMON_COUNTER_LAUNCHES, 1);
  gn_context_count(call->dispatch.context, GNOMON_COUNTER_BYTES_MOVED, values * sizeof(GnReal));
}
