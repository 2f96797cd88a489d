// The fused and array operations that write vectors. Each is written as the very loop that SUNDIALS
// falls back on, so it has that loop's bits whatever aliases. The executors do the fusing.
#include "nvector/cuda/steps.h"

// z = c x, or z += c x.
static void add_term(GnSteps* steps, bool first, GnReal c, N_Vector x, N_Vector z) {
  gn_step(steps, first ? GN_SCALE : GN_LINEAR_SUM, c, x, 1, z, z);
}

static bool has_rows(N_Vector** table, int rows) {
  for (int j = 0; table && j < rows; j++)
    if (!table[j]) return false;
  return table != NULL;
}

static int least(int a, int b) { return a < b ? a : b; }

SUNErrCode N_VLinearCombination_Cuda(int count, sunrealtype* c, N_Vector* X, N_Vector z) {
  const SUNErrCode code = gn_check_lists(__func__, z, count, c && X);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int j = 0; j < count; j++) add_term(&steps, j == 0, c[j], X[j], z);
  return steps.outcome;
}

SUNErrCode N_VScaleAddMulti_Cuda(int count, sunrealtype* a, N_Vector x, N_Vector* Y, N_Vector* Z) {
  const SUNErrCode code = gn_check_lists(__func__, x, count, a && Y && Z);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int j = 0; j < count; j++) gn_step(&steps, GN_LINEAR_SUM, a[j], x, 1, Y[j], Z[j]);
  return steps.outcome;
}

SUNErrCode N_VLinearSumVectorArray_Cuda(int count, sunrealtype a, N_Vector* X, sunrealtype b,
                                        N_Vector* Y, N_Vector* Z) {
  const SUNErrCode code = gn_check_lists(__func__, gn_first_of(Z ? Z : X), count, X && Y && Z);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int i = 0; i < count; i++) gn_step(&steps, GN_LINEAR_SUM, a, X[i], b, Y[i], Z[i]);
  return steps.outcome;
}

SUNErrCode N_VScaleVectorArray_Cuda(int count, sunrealtype* c, N_Vector* X, N_Vector* Z) {
  const SUNErrCode code = gn_check_lists(__func__, gn_first_of(Z ? Z : X), count, c && X && Z);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int i = 0; i < count; i++) gn_step(&steps, GN_SCALE, c[i], X[i], 0, NULL, Z[i]);
  return steps.outcome;
}

SUNErrCode N_VConstVectorArray_Cuda(int count, sunrealtype c, N_Vector* Z) {
  const SUNErrCode code = gn_check_lists(__func__, gn_first_of(Z), count, Z != NULL);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int i = 0; i < count; i++) gn_step(&steps, GN_CONST, c, NULL, 0, NULL, Z[i]);
  return steps.outcome;
}

SUNErrCode N_VScaleAddMultiVectorArray_Cuda(int count, int terms, sunrealtype* a, N_Vector* X,
                                            N_Vector** Y, N_Vector** Z) {
  const SUNErrCode code = gn_check_lists(__func__, gn_first_of(X), least(count, terms),
                                         a && X && has_rows(Y, terms) && has_rows(Z, terms));
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int i = 0; i < count; i++)
      for (int j = 0; j < terms; j++)
        gn_step(&steps, GN_LINEAR_SUM, a[j], X[i], 1, Y[j][i], Z[j][i]);
  return steps.outcome;
}

SUNErrCode N_VLinearCombinationVectorArray_Cuda(int count, int terms, sunrealtype* c, N_Vector** X,
                                                N_Vector* Z) {
  const SUNErrCode code =
      gn_check_lists(__func__, gn_first_of(Z), least(count, terms), c && has_rows(X, terms) && Z);
  if (code != SUN_SUCCESS) return code;
  GnSteps steps;
  for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
    for (int i = 0; i < count; i++)
      for (int j = 0; j < terms; j++) add_term(&steps, j == 0, c[j], X[j][i], Z[i]);
  return steps.outcome;
}
