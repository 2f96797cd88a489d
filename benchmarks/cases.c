#include "cases.h"

enum { HALF = MANY / 2 };

// Not 1 or -1, for which SUNDIALS's vectors have special loops.
static Real c[MANY] = {COEFFICIENT,     SUN_RCONST(-1.25), SUN_RCONST(0.5), SUN_RCONST(1.5),
                       SUN_RCONST(0.3), SUN_RCONST(-0.7),  SUN_RCONST(1.1), SUN_RCONST(-0.2)};

static void constant(Operands* o) { N_VConst(c[0], o->z[0]); }
static void scale(Operands* o) { N_VScale(c[0], o->x[0], o->z[0]); }
static void absolute(Operands* o) { N_VAbs(o->x[0], o->z[0]); }
static void inverse(Operands* o) { N_VInv(o->x[0], o->z[0]); }
static void add_const(Operands* o) { N_VAddConst(o->x[0], c[0], o->z[0]); }
static void compare(Operands* o) { N_VCompare(c[0], o->x[0], o->z[0]); }
static void linear_sum(Operands* o) { N_VLinearSum(c[0], o->x[0], c[1], o->x[1], o->z[0]); }
static void axpy(Operands* o) { N_VLinearSum(c[0], o->x[0], 1, o->z[0], o->z[0]); }
static void product(Operands* o) { N_VProd(o->x[0], o->x[1], o->z[0]); }
static void quotient(Operands* o) { N_VDiv(o->x[0], o->x[1], o->z[0]); }

static void dot(Operands* o) { *o->results = N_VDotProd(o->x[0], o->x[1]); }
static void square(Operands* o) { *o->results = N_VDotProd(o->x[0], o->x[0]); }
static void l1_norm(Operands* o) { *o->results = N_VL1Norm(o->x[0]); }
static void wl2_norm(Operands* o) { *o->results = N_VWL2Norm(o->x[0], o->x[1]); }
static void wrms_norm(Operands* o) { *o->results = N_VWrmsNorm(o->x[0], o->x[1]); }
static void wrms_mask(Operands* o) { *o->results = N_VWrmsNormMask(o->x[0], o->x[1], o->x[2]); }
static void max_norm(Operands* o) { *o->results = N_VMaxNorm(o->x[0]); }
static void minimum(Operands* o) { *o->results = N_VMin(o->x[0]); }
static void min_quotient(Operands* o) { *o->results = N_VMinQuotient(o->x[0], o->x[1]); }
static void inv_test(Operands* o) { *o->results = (Real)N_VInvTest(o->x[0], o->z[0]); }
static void constr_mask(Operands* o) {
  *o->results = (Real)N_VConstrMask(o->x[0], o->x[1], o->z[0]);
}

static void combination(Operands* o) { MUST(N_VLinearCombination(MANY, c, o->x, o->z[0])); }
static void scale_add(Operands* o) { MUST(N_VScaleAddMulti(MANY, c, o->x[MANY], o->x, o->z)); }
static void dot_multi(Operands* o) { MUST(N_VDotProdMulti(MANY, o->x[MANY], o->x, o->results)); }
static void sum_array(Operands* o) {
  MUST(N_VLinearSumVectorArray(HALF, c[0], o->x, c[1], o->x + HALF, o->z));
}
static void scale_array(Operands* o) { MUST(N_VScaleVectorArray(MANY, c, o->x, o->z)); }
static void const_array(Operands* o) { MUST(N_VConstVectorArray(MANY, c[0], o->z)); }
static void wrms_array(Operands* o) {
  MUST(N_VWrmsNormVectorArray(MANY, o->x, o->x + MANY, o->results));
}
static void wrms_mask_array(Operands* o) {
  MUST(N_VWrmsNormMaskVectorArray(MANY, o->x, o->x + MANY, o->x[MAX_INPUTS - 1], o->results));
}
static void scale_add_array(Operands* o) {
  N_Vector* y[] = {o->x, o->x + HALF};
  N_Vector* z[] = {o->z, o->z + HALF};
  MUST(N_VScaleAddMultiVectorArray(HALF, 2, c, o->x + MANY, y, z));
}
static void combination_array(Operands* o) {
  N_Vector* x[] = {o->x, o->x + HALF};
  MUST(N_VLinearCombinationVectorArray(HALF, 2, c, x, o->z));
}

static void sequence(Operands* o) {
  linear_sum(o);
  N_VProd(o->z[0], o->x[2], o->z[0]);
  axpy(o);
  N_VScale(c[2], o->z[0], o->z[1]);
  *o->results = N_VWrmsNorm(o->z[1], o->x[2]);
}

static void four_norms(Operands* o) {
  for (size_t j = 0; j < HALF; j++) o->results[j] = N_VL1Norm(o->x[j]);
}

static void four_requests(Operands* o) {
  if (Gnomon_GetVectorBackend(o->x[0]) == GNOMON_BACKEND_UNSET) {  // other vectors have no requests
    four_norms(o);
    return;
  }
  GnomonRequest requests[HALF];
  for (size_t j = 0; j < HALF; j++)
    MUST(Gnomon_BeginReduction(GNOMON_L1_NORM, o->x[j], NULL, NULL, &requests[j]));
  for (size_t j = 0; j < HALF; j++) MUST(Gnomon_WaitRequest(&requests[j], &o->results[j]));
}

enum { SUM = REDUCES | SUMS };

const Case cases[] = {
    {"const", "N_VConst", 0, 0, 1, 0, 1, constant},
    {"scale", "N_VScale", 0, 1, 1, 0, 2, scale},
    {"abs", "N_VAbs", 0, 1, 1, 0, 2, absolute},
    {"inv", "N_VInv", 0, 1, 1, 0, 2, inverse},
    {"add_const", "N_VAddConst", 0, 1, 1, 0, 2, add_const},
    {"compare", "N_VCompare", 0, 1, 1, 0, 2, compare},
    {"linear_sum", "N_VLinearSum: z = a x + b y", 0, 2, 1, 0, 3, linear_sum},
    {"axpy", "N_VLinearSum: z = a x + z", 0, 1, 1, 0, 3, axpy},
    {"prod", "N_VProd", 0, 2, 1, 0, 3, product},
    {"div", "N_VDiv", 0, 2, 1, 0, 3, quotient},
    {"dot", "N_VDotProd", SUM, 2, 0, 1, 2, dot},
    {"square", "N_VDotProd of a vector with itself, as Krylov solvers take a norm", SUM, 1, 0, 1, 1,
     square},
    {"l1_norm", "N_VL1Norm", SUM, 1, 0, 1, 1, l1_norm},
    {"wl2_norm", "N_VWL2Norm", SUM, 2, 0, 1, 2, wl2_norm},
    {"wrms_norm", "N_VWrmsNorm", SUM, 2, 0, 1, 2, wrms_norm},
    {"wrms_mask", "N_VWrmsNormMask", SUM, 3, 0, 1, 3, wrms_mask},
    {"max_norm", "N_VMaxNorm", REDUCES, 1, 0, 1, 1, max_norm},
    {"min", "N_VMin", REDUCES, 1, 0, 1, 1, minimum},
    {"min_quotient", "N_VMinQuotient", REDUCES, 2, 0, 1, 2, min_quotient},
    {"inv_test", "N_VInvTest", REDUCES, 1, 1, 1, 2, inv_test},
    {"constr_mask", "N_VConstrMask", REDUCES, 2, 1, 1, 3, constr_mask},
    {"combination", "N_VLinearCombination of 8", FUSED, 8, 1, 0, 9, combination},
    {"scale_add", "N_VScaleAddMulti of 8", FUSED, 9, 8, 0, 17, scale_add},
    {"dot_multi", "N_VDotProdMulti of 8", FUSED | SUM, 9, 0, 8, 9, dot_multi},
    {"sum_array", "N_VLinearSumVectorArray of 4", FUSED, 8, 4, 0, 12, sum_array},
    {"scale_array", "N_VScaleVectorArray of 8", FUSED, 8, 8, 0, 16, scale_array},
    {"const_array", "N_VConstVectorArray of 8", FUSED, 0, 8, 0, 8, const_array},
    {"wrms_array", "N_VWrmsNormVectorArray of 8", FUSED | SUM, 16, 0, 8, 16, wrms_array},
    {"wrms_mask_array", "N_VWrmsNormMaskVectorArray of 8", FUSED | SUM, 17, 0, 8, 17,
     wrms_mask_array},
    {"scale_add_array", "N_VScaleAddMultiVectorArray of 4, with 2 terms", FUSED, 12, 8, 0, 20,
     scale_add_array},
    {"combination_array", "N_VLinearCombinationVectorArray of 4, with 2 terms", FUSED, 8, 4, 0, 12,
     combination_array},
    {"sequence", "Four element-wise operations and a norm, as between two callbacks of a solver",
     SUM, 3, 2, 1, 5, sequence},
    {"four_norms", "Four calls of N_VL1Norm", 0, 4, 0, 4, 4, four_norms},
    {"four_requests", "The same as requests, all begun before the first is awaited", 0, 4, 0, 4, 4,
     four_requests}};

const size_t case_count = COUNT_OF(cases);
