// The memory and the op table of a sparse block matrix.
#include "sunmatrix/sparse/sparse.h"

static void fill_op_table(SUNMatrix_Ops ops) {
  ops->zero = gn_sparse_zero;
  ops->copy = gn_sparse_copy;
  ops->scaleadd = gn_sparse_scale_add;
  ops->scaleaddi = gn_sparse_scale_add_identity;
  ops->matvecsetup = gn_sparse_set_up_product;
  ops->matvec = gn_sparse_multiply;
}

bool gn_sparse_allocate(const char* function, GnSparse* sparse) {
  GnSparseBlocks* a = &sparse->arrays;
  const size_t values = a->count * a->entries;
  const size_t bytes = values * sizeof(GnReal) + (a->rows + 1 + a->entries) * sizeof(int);
  if (!gn_buffer_allocate(&sparse->matrix.buffer, function, bytes, "sparse blocks")) return false;
  a->values = gn_buffer_array(&sparse->matrix.buffer);
  a->starts = (void*)(a->values + values);
  a->indices = a->starts + a->rows + 1;
  return true;
}

static bool complete_clone(const char* function, GnMatrix* clone, const GnMatrix* origin) {
  GnSparse* to = (GnSparse*)clone;
  const GnSparse* from = (const GnSparse*)origin;
  to->arrays = from->arrays;
  to->arrays.missing_diagonal = 0;
  to->pattern = gn_new_pattern();
  to->has_fixed_pattern = from->has_fixed_pattern;
  to->labels.type = from->labels.type;
  return gn_sparse_allocate(function, to);
}

static void release(GnMatrix* matrix) {
  const GnSparseLabels* labels = &((GnSparse*)matrix)->labels;
  if (labels->free_descriptor) labels->free_descriptor(labels->descriptor);
}

const GnFormat gn_sparse_format = {"sparse", sizeof(GnSparse), fill_op_table, complete_clone,
                                   release};
