// The op table and its toggles.
#include "support/pool.h"
#include "support/vectors.h"

typedef SUNErrCode (*Toggle)(N_Vector, sunbooleantype);

// In the order of Operation, from FIRST_FUSED.
static const Toggle toggles[] = {N_VEnableLinearCombination_Cuda,
                                 N_VEnableScaleAddMulti_Cuda,
                                 N_VEnableDotProdMulti_Cuda,
                                 N_VEnableLinearSumVectorArray_Cuda,
                                 N_VEnableScaleVectorArray_Cuda,
                                 N_VEnableConstVectorArray_Cuda,
                                 N_VEnableWrmsNormVectorArray_Cuda,
                                 N_VEnableWrmsNormMaskVectorArray_Cuda,
                                 N_VEnableScaleAddMultiVectorArray_Cuda,
                                 N_VEnableLinearCombinationVectorArray_Cuda};
enum { ALL_ON = (1 << COUNT_OF(toggles)) - 1 };

// A bit for each toggle that is on.
static unsigned switched_on(N_Vector v) {
  const struct _generic_N_Vector_Ops* ops = v->ops;
  const bool present[] = {ops->nvlinearcombination,
                          ops->nvscaleaddmulti,
                          ops->nvdotprodmulti,
                          ops->nvlinearsumvectorarray,
                          ops->nvscalevectorarray,
                          ops->nvconstvectorarray,
                          ops->nvwrmsnormvectorarray,
                          ops->nvwrmsnormmaskvectorarray,
                          ops->nvscaleaddmultivectorarray,
                          ops->nvlinearcombinationvectorarray};
  CHECK_SAME(ops->nvdotprodmultilocal, ops->nvdotprodmulti);
  unsigned bits = 0;
  for (unsigned k = 0; k < COUNT_OF(present); k++) bits |= (unsigned)present[k] << k;
  return bits;
}

TEST(each_toggle_switches_its_own_entry) {
  N_Vector x = N_VNew_Cuda(1, sunctx);
  CHECK_EQ(switched_on(x), ALL_ON);
  for (unsigned k = 0; k < COUNT_OF(toggles); k++) {
    CHECK_OK(toggles[k](x, SUNFALSE));
    CHECK_EQ(switched_on(x), (ALL_ON ^ (1U << k)));
    CHECK_OK(N_VEnableFusedOps_Cuda(x, SUNFALSE));
    CHECK_OK(toggles[k](x, SUNTRUE));
    CHECK_EQ(switched_on(x), 1U << k);
    CHECK_OK(N_VEnableFusedOps_Cuda(x, SUNTRUE));
  }
  DESTROY(x);
}

TEST(a_clone_inherits_the_table_and_then_has_its_own) {
  N_Vector x = N_VNew_Cuda(1, sunctx);
  CHECK_OK(N_VEnableFusedOps_Cuda(x, SUNFALSE));
  x->ops->nvmin = N_VMaxNorm_Cuda;
  N_Vector y = N_VClone(x);
  CHECK_OK(N_VEnableFusedOps_Cuda(x, SUNTRUE));
  CHECK_EQ(switched_on(y), 0);
  CHECK_SAME(y->ops->nvmin, N_VMaxNorm_Cuda);
  DESTROY(x, y);
}

static void compare_with_toggles_off(size_t length, const Policy* policy, Aliasing aliasing) {
  describe_case("length %zu, policy \"%s\", aliasing %d", length, policy->name, (int)aliasing);
  for (Operation operation = FIRST_FUSED; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 5, 2, aliasing);
    Pool* fused = new_pool(call.vectors, length, OWNED, policy);
    Pool* looped = new_pool(call.vectors, length, OWNED, policy);
    for (size_t k = 0; k < looped->count; k++)
      CHECK_OK(N_VEnableFusedOps_Cuda(looped->vectors[k], SUNFALSE));
    fill_at_random(fused, ORDINARY);
    copy_pool(fused, looped);
    check_same_bits(&call, fused, looped);
    free_pool(fused);
    free_pool(looped);
  }
}

TEST(toggles_never_change_bits) {
  for (Aliasing aliasing = 0; aliasing < ALIASINGS; aliasing++)
    compare_with_toggles_off(TILE + 3, &policies[0], aliasing);
  compare_with_toggles_off(5 * TILE + 1, &policies[4], AT_RANDOM);
  compare_with_toggles_off(17 * TILE + 1, &policies[8], AT_RANDOM);  // in batches
}

TEST(the_counters_show_what_fusion_and_the_toggles_did) {
  enum { N = 100 };
  const uint64_t pass = N * sizeof(Real);
  // Operations, launches, waits, and passes moved and saved: unfused, fused, and deferred.
  const uint64_t expected[3][5] = {{5, 5, 1, 13, 0}, {3, 3, 1, 9, 0}, {3, 1, 1, 4, 5}};
  for (size_t mode = 0; mode < COUNT_OF(expected); mode++) {
    describe_case("mode %zu", mode);
    Pool* pool = new_pool(4, N, OWNED, &policies[0]);
    N_Vector* v = pool->vectors;
    Real c[] = {1, 2, 3};
    for (size_t k = 0; k < pool->count; k++) fill_ramp(v[k], 1, 0);
    defer_pool(pool, mode == 2);
    CHECK_OK(N_VEnableFusedOps_Cuda(v[3], mode > 0));
    CHECK_OK(N_VLinearCombination(3, c, v, v[3]));
    N_VProd(v[3], v[0], v[3]);
    CHECK_EQ(N_VDotProd(v[3], v[1]), 6 * N);
    for (GnomonCounter counter = 0; counter < COUNT_OF(expected[0]); counter++)
      CHECK_EQ(counter_of(v[2], counter),
               expected[mode][counter] * (counter >= GNOMON_COUNTER_BYTES_MOVED ? pass : 1));
    uint64_t value = 0;
    CHECK_EQ(Gnomon_GetCounter(v[0], (GnomonCounter)5, &value), SUN_ERR_ARG_OUTOFRANGE);
    CHECK_REPORT("unknown counter 5");
    free_pool(pool);
  }
}

TEST(local_reductions_equal_the_ordinary_ones) {
  N_Vector x = new_ramp(4, -2, 1);
  N_Vector y = new_ramp(4, 2, 0);
  N_Vector z = N_VClone(x);
  CHECK_EQ(N_VDotProdLocal(x, y), -4);
  CHECK_EQ(N_VL1NormLocal(x), 4);
  CHECK_EQ(N_VMaxNormLocal(x), 2);
  CHECK_EQ(N_VMinLocal(x), -2);
  CHECK_EQ(N_VMinQuotientLocal(x, y), -1);
  CHECK_EQ(N_VWSqrSumLocal(x, y), 24);
  CHECK_EQ(N_VWSqrSumMaskLocal(x, y, x), 4);
  CHECK(!N_VInvTestLocal(x, z));
  CHECK(N_VInvTestLocal(y, z));
  CHECK_RAMP(z, (Real)0.5, 0);
  CHECK(!N_VConstrMaskLocal(y, x, z));
  CHECK_EQ(N_VL1Norm(z), 3);
  N_Vector both[] = {x, y};
  Real dots[2];
  CHECK_OK(N_VDotProdMultiLocal(2, x, both, dots));
  CHECK_EQ(dots[0], 6);
  CHECK_EQ(dots[1], -4);
  DESTROY(x, y, z);
}

TEST(the_table_describes_a_local_cuda_vector) {
  N_Vector x = N_VNew_Cuda(17, sunctx);
  sunindextype reals = 0;
  sunindextype integers = 0;
  N_VSpace_Cuda(x, &reals, &integers);
  CHECK_EQ(reals, 17);
  CHECK_EQ(integers, 2);
#if GNOMON_SUNDIALS_HAS_SPACE
  CHECK(x->ops->nvspace == N_VSpace_Cuda);
#endif
  CHECK_EQ(N_VGetVectorID(x), SUNDIALS_NVEC_CUDA);
  CHECK_EQ(N_VGetLength(x), 17);
  CHECK_EQ(x->ops->nvgetlocallength(x), 17);
  CHECK(!x->ops->nvgetcommunicator && !x->ops->nvdotprodmultiallreduce);
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
  CHECK_SAME(x->ops->nvsetdevicearraypointer, N_VSetDeviceArrayPointer_Cuda);
#endif
  DESTROY(x);
}
