#include "sunlinsol/lu/module.h"

#include "sunlinsol/lu/lu.h"

static SUNLinearSolver create(const char* function, N_Vector y, SUNMatrix A, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  SUNLinearSolver S = gn_new_lu(function, y, gn_check_matrix(A, &gn_dense_format, function),
                                (GnLuVariant){SUNLINEARSOLVER_MAGMADENSE, sizeof(GnLu), false});
  if (S) S->sunctx = sunctx;
  return S;
}

static SUNErrCode set_async(const char* function, SUNLinearSolver S, bool on) {
  GnLu* lu = gn_check_lu(S, function);
  if (!lu) return SUN_ERR_ARG_WRONGTYPE;
  lu->async = on;
  return SUN_SUCCESS;
}

const GnLuModule* gn_lu_module(void) {
  static const GnLuModule module = {.create = create,
                                    .set_async = set_async,
                                    .space = gn_lu_space,
                                    .ops = {.initialize = gn_lu_initialize,
                                            .setup = gn_lu_setup,
                                            .solve = gn_lu_solve,
                                            .lastflag = gn_lu_last_flag,
                                            .free = gn_lu_free}};
  return &module;
}
