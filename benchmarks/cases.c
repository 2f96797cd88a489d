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

// ---- Sequences: what solvers do between two callbacks or reductions

static void add_half_of(N_Vector x, N_Vector z) { N_VLinearSum(1, z, SUN_RCONST(0.5), x, z); }

// CVODE's predictor at order 5. Its history is z[0] to z[4], and then `last`, which is only read.
static void predict(N_Vector* z, N_Vector last) {
  for (size_t k = 1; k <= 5; k++)
    for (size_t j = 5; j >= k; j--) add_half_of(j == 5 ? last : z[j], z[j - 1]);
}

static void two_copies(Operands* o) {
  N_VScale(1, o->x[0], o->z[0]);
  N_VScale(1, o->z[0], o->z[1]);
}

static void predictor(Operands* o) { predict(o->z, o->x[0]); }

static void axpy_dot(Operands* o) {
  add_half_of(o->x[0], o->z[0]);
  *o->results = N_VDotProd(o->z[0], o->x[1]);
}

static void axpy_max(Operands* o) {
  add_half_of(o->x[0], o->z[0]);
  *o->results = N_VMaxNorm(o->z[0]);
}

// The factor of a quarter keeps the values bounded however often this is repeated.
static void jtimes_dot(Operands* o) {
  add_half_of(o->x[0], o->z[0]);
  add_half_of(o->z[1], o->z[0]);
  N_VScale(SUN_RCONST(0.25), o->z[0], o->z[1]);
  N_VProd(o->x[1], o->z[1], o->z[0]);
  *o->results = N_VDotProd(o->z[0], o->z[0]);
}

static void weights_wrms(Operands* o) {
  N_VAbs(o->x[0], o->z[0]);
  N_VScale(2, o->z[0], o->z[0]);
  N_VAddConst(o->z[0], 1, o->z[0]);
  N_VInv(o->z[0], o->z[1]);
  *o->results = N_VWrmsNorm(o->x[0], o->z[1]);
}

static void predictor_wrms(Operands* o) {
  predictor(o);
  *o->results = N_VWrmsNorm(o->z[0], o->x[1]);
}

static void copy_10_dots(Operands* o) {
  N_VScale(1, o->x[MAX_RESULTS], o->z[0]);
  MUST(N_VDotProdMulti(MAX_RESULTS, o->z[0], o->x, o->results));
}

static void four_predictors_wrms(Operands* o) {
  for (size_t k = 0; k < 4; k++) predict(o->z + 5 * k, o->x[k]);
  *o->results = N_VWrmsNorm(o->z[0], o->x[4]);
}

// ---- Requests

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
    {"fused_two_copies", "Two copies in a row", SEQUENCE, 1, 2, 0, 3, two_copies},
    {"fused_predictor", "The 15 linear sums of CVODE's predictor at order 5", SEQUENCE, 1, 5, 0, 11,
     predictor},
    {"fused_axpy_dot", "A linear sum and a dot product, as in Gram-Schmidt", SEQUENCE | SUM, 2, 1,
     1, 4, axpy_dot},
    {"fused_axpy_max", "A linear sum and a max norm", SEQUENCE | REDUCES, 1, 1, 1, 3, axpy_max},
    {"fused_jtimes_dot", "Four steps and a dot product, as after a Jacobian-vector product",
     SEQUENCE | SUM, 2, 2, 1, 6, jtimes_dot},
    {"fused_weights_wrms", "The error weights and a WRMS norm", SEQUENCE | SUM, 1, 2, 1, 3,
     weights_wrms},
    {"fused_predictor_wrms", "The predictor and a WRMS norm", SEQUENCE | SUM, 2, 5, 1, 12,
     predictor_wrms},
    {"fused_copy_10_dots", "A copy and N_VDotProdMulti of 10", SEQUENCE | FUSED | SUM, 11, 1, 10,
     12, copy_10_dots},
    {"fused_4_predictors_wrms", "Four predictors and a WRMS norm, as in CVODES", SEQUENCE | SUM, 5,
     20, 1, 45, four_predictors_wrms},
    {"four_norms", "Four calls of N_VL1Norm", 0, 4, 0, 4, 4, four_norms},
    {"four_requests", "The same as requests, all begun before the first is awaited", 0, 4, 0, 4, 4,
     four_requests}};

const size_t case_count = COUNT_OF(cases);
