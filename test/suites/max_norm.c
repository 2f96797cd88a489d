// The max norm in place of the WRMS norms, and its guards.
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

static const Operation norms[] = {WRMS_NORM, WRMS_NORM_MASK, WRMS_NORM_ARRAY, WRMS_NORM_MASK_ARRAY};

static Real largest_magnitude(const Call* call, const Pool* pool, size_t j) {
  Real* x = read_values(pool->vectors[call->place[X][j]]);
  Real* w = read_values(pool->vectors[call->place[Y][j]]);
  Real* mask = call->operands[MASK] > 0 ? read_values(pool->vectors[call->place[MASK][0]]) : NULL;
  Real largest = 0;
  for (size_t i = 0; i < pool->length; i++) {
    const Real product = !mask || mask[i] > 0 ? x[i] * w[i] : 0;
    const Real magnitude = product < 0 ? -product : product;
    if (isnan(magnitude) || magnitude > largest) largest = magnitude;
  }
  free(x);
  free(w);
  free(mask);
  return largest;
}

// With kernel fusion, the operation before the norm shares its launch.
static void check_norm(Operation operation, size_t count, Pool* pool, bool deferred) {
  const Call call = plan_call(operation, count, 1, AT_RANDOM);
  N_Vector first = pool->vectors[call.place[X][0]];
  defer_pool(pool, deferred);
  const uint64_t before = counter_of(first, GNOMON_COUNTER_LAUNCHES);
  N_VScale(-2, first, first);
  Real results[MAX_OPERANDS];
  CHECK_OK(perform(&call, pool->vectors, results));
  CHECK_EQ(counter_of(first, GNOMON_COUNTER_LAUNCHES) - before, deferred ? 1 : 2);
  for (size_t j = 0; j < call.results; j++)
    CHECK_BITS(results[j], largest_magnitude(&call, pool, j));
}

static void check_norms(size_t length, const Policy* policy, Flavour flavour, GnomonSums sums) {
  Pool* pool = new_pool(5, length, OWNED, policy);
  for (size_t k = 0; k < pool->count; k++) {
    CHECK_OK(Gnomon_SetErrorNorm(pool->vectors[k], GNOMON_ERROR_NORM_MAX));
    CHECK_OK(Gnomon_SetSums(pool->vectors[k], sums));
  }
  for (size_t n = 0; n < COUNT_OF(norms); n++) {
    describe_case("%s, length %zu, policy \"%s\"", name_of(norms[n]), length, policy->name);
    fill_at_random(pool, flavour);
    check_norm(norms[n], 9, pool, false);
    check_norm(norms[n], 3, pool, true);
    check_norm(norms[n], 12, pool, true);
  }
  free_pool(pool);
}

TEST(every_form_is_the_largest_weighted_magnitude_in_one_launch) {
  check_norms(1, &policies[0], WITH_ZEROS, GNOMON_SUMS_ORDERED);
  check_norms(9, &policies[0], WITH_SPECIALS, GNOMON_SUMS_ORDERED);
  check_norms(TILE + 5, &policies[0], WITH_ZEROS, GNOMON_SUMS_BINNED);
  const size_t other_algorithms[] = {6, 7, 9};
  for (size_t p = 0; p < COUNT_OF(other_algorithms); p++)
    check_norms(TILE + 5, &policies[other_algorithms[p]], WITH_ZEROS, GNOMON_SUMS_ORDERED);
}

static N_Vector with_norm(N_Vector v, GnomonErrorNorm norm) {
  CHECK_OK(Gnomon_SetErrorNorm(v, norm));
  CHECK_EQ(Gnomon_GetErrorNorm(v), norm);
  return v;
}

TEST(a_nan_reaches_the_norm_unless_it_is_masked_out_and_no_element_gives_0) {
  N_Vector x = with_norm(new_ramp(5, 1, 1), GNOMON_ERROR_NORM_MAX_KRYLOV);
  N_Vector mask = new_ramp(5, 1, 0);
  N_Vector empty = with_norm(N_VNew_Cuda(0, sunctx), GNOMON_ERROR_NORM_MAX);
  set_element(x, 1, (Real)NAN);
  CHECK_NAN(N_VWrmsNorm(x, x));
  CHECK_NAN(N_VWrmsNormMask(x, x, mask));
  set_element(mask, 1, 0);
  CHECK_EQ(N_VWrmsNormMask(x, x, mask), 25);
  CHECK_EQ(N_VWrmsNorm(empty, empty), 0);
  DESTROY(x, mask, empty);
}

static GnomonPartial partial_of(N_Vector x) {
  GnomonRequest request = NULL;
  GnomonPartial partial;
  CHECK_OK(Gnomon_BeginReduction(GNOMON_WRMS_NORM, x, x, NULL, &request));
  CHECK_OK(Gnomon_WaitForPartials(&request, &partial));
  return partial;
}

TEST(requests_follow_the_norm_and_their_partials_merge_by_maximum) {
  N_Vector x = with_norm(new_ramp(3, 1, 1), GNOMON_ERROR_NORM_MAX);
  N_Vector y = with_norm(new_ramp(4, 1, 1), GNOMON_ERROR_NORM_MAX);
  CHECK_EQ(Gnomon_FinishPartial(partial_of(x)), 9);
  CHECK_EQ(Gnomon_FinishPartial(Gnomon_MergePartials(partial_of(x), partial_of(y))), 16);
  CHECK_EQ(
      Gnomon_MergePartials(partial_of(x), partial_of(with_norm(y, GNOMON_ERROR_NORM_RMS))).failure,
      SUN_ERR_ARG_INCOMPATIBLE);
  DESTROY(x, y);
}

static void check_refused(N_Vector x, GnomonReduction kind, Real blocking_result,
                          const char* advice) {
  CHECK_NAN(blocking_result);
  CHECK_REPORT(advice);
  GnomonRequest request = NULL;
  CHECK_EQ(Gnomon_BeginReduction(kind, x, x, x, &request), SUN_ERR_ARG_INCOMPATIBLE);
  CHECK_REPORT(advice);
  CHECK(!request);
}

TEST(what_assumes_the_rms_norm_is_refused_even_at_length_0) {
  for (sunindextype length = 0; length <= 4; length += 4) {
    N_Vector x = with_norm(new_ramp(length, 2, 0), GNOMON_ERROR_NORM_MAX);
    Real dot = 0;
    CHECK_EQ(N_VDotProdMulti(1, x, &x, &dot), SUN_ERR_ARG_INCOMPATIBLE);
    check_refused(x, GNOMON_DOT_PROD, dot, "SetLSNormFactor");
    check_refused(x, GNOMON_DOT_PROD, N_VDotProd(x, x),
                  "GNOMON_ERROR_NORM_MAX_KRYLOV with Gnomon_SetErrorNorm");
    for (GnomonErrorNorm norm = GNOMON_ERROR_NORM_MAX; norm <= GNOMON_ERROR_NORM_MAX_KRYLOV;
         norm++) {
      with_norm(x, norm);
      check_refused(x, GNOMON_WSQR_SUM, N_VWSqrSumLocal(x, x), "MPIPlusX");
      check_refused(x, GNOMON_WSQR_SUM_MASK, N_VWSqrSumMaskLocal(x, x, x), "MPIPlusX");
      CHECK_EQ(N_VWL2Norm(x, x), 2 * length);
    }
    CHECK_EQ(N_VDotProd(x, x), 4 * length);
    CHECK_OK(Gnomon_GetFailure(x));
    DESTROY(x);
  }
}

TEST(only_later_clones_inherit_the_norm_and_an_earlier_one_warns_once) {
  N_Vector x = new_ramp(4, 1, 0);
  N_Vector earlier = fill_ramp(N_VClone(x), 0, 0);
  N_Vector later = fill_ramp(N_VClone(with_norm(x, GNOMON_ERROR_NORM_MAX)), 0, 0);
  set_element(earlier, 0, 6);
  set_element(later, 0, 6);
  CHECK_EQ(N_VWrmsNorm(later, earlier), 36);
  CHECK(!take_reports());
  CHECK_EQ(N_VWrmsNorm(earlier, x), 3);
  CHECK_WARNING("before you initialise the solver");
  CHECK_EQ(N_VWrmsNorm(earlier, x), 3);
  CHECK(!take_reports());

  Real both[2] = {0};
  CHECK_NE(N_VWrmsNormVectorArray(2, (N_Vector[]){later, earlier}, (N_Vector[]){x, x}, both), 0);
  CHECK_REPORT("some of the vectors have the max norm and some the RMS norm");
  CHECK_NAN(both[1]);
  DESTROY(x, earlier, later);
}

TEST(the_environment_chooses_the_norm_and_bad_choices_are_refused) {
  CHECK_OK(setenv("GNOMON_ERROR_NORM", "Max ", 1));
  N_Vector x = new_ramp(4, 1, 1);
  CHECK_OK(setenv("GNOMON_ERROR_NORM", "l2", 1));
  CHECK(!N_VNew_Cuda(4, sunctx));
  CHECK_OK(unsetenv("GNOMON_ERROR_NORM"));
  CHECK_REPORT("GNOMON_ERROR_NORM is \"l2\", but must be rms or max");
  CHECK_EQ(Gnomon_SetErrorNorm(x, (GnomonErrorNorm)3), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("unknown error norm 3");
  CHECK_EQ(Gnomon_GetErrorNorm(x), GNOMON_ERROR_NORM_MAX);
  CHECK_EQ(N_VWrmsNorm(x, x), 16);
  DESTROY(x);
}
