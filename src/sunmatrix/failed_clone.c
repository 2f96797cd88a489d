#include "sunmatrix/failed_clone.h"

#include "common/report.h"

// Each SUNMatClone that fails overwrites the static matrix's SUNContext, which may since have been
// freed. So errors go to another operand's context, if there is one.
static SUNErrCode refuse(const char* function, SUNContext sunctx) {
  return gn_report(sunctx, function, SUN_ERR_MEM_FAIL, GN_FAILED_CLONE_PROBLEM);
}

static SUNMatrix_ID get_id(SUNMatrix A) {
  (void)A;
  return SUNMATRIX_CUSTOM;
}

static SUNMatrix clone(SUNMatrix A) { return A; }
static void destroy(SUNMatrix A) { (void)A; }

static SUNErrCode zero(SUNMatrix A) {
  (void)A;
  return refuse("SUNMatZero", NULL);
}

static SUNErrCode copy(SUNMatrix A, SUNMatrix B) {
  return refuse("SUNMatCopy", B && B != A ? B->sunctx : NULL);
}

static SUNErrCode scale_add(GnReal c, SUNMatrix A, SUNMatrix B) {
  (void)c;
  return refuse("SUNMatScaleAdd", B && B != A ? B->sunctx : NULL);
}

static SUNErrCode scale_add_identity(GnReal c, SUNMatrix A) {
  (void)c, (void)A;
  return refuse("SUNMatScaleAddI", NULL);
}

static SUNErrCode multiply(SUNMatrix A, N_Vector x, N_Vector y) {
  (void)A, (void)y;
  return refuse("SUNMatMatvec", x ? x->sunctx : NULL);
}

SUNMatrix gn_failed_clone(void) {
  static struct _generic_SUNMatrix_Ops ops = {.getid = get_id,
                                              .clone = clone,
                                              .destroy = destroy,
                                              .zero = zero,
                                              .copy = copy,
                                              .scaleadd = scale_add,
                                              .scaleaddi = scale_add_identity,
                                              .matvec = multiply};
  static struct _generic_SUNMatrix matrix = {.ops = &ops};
  return &matrix;
}
