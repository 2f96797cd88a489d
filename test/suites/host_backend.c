// The host backend's bits do not depend on the instruction set.
#include <math.h>

#include "nvector/cuda/host/loops.h"
#include "support/pool.h"
#include "support/vectors.h"

enum { LENGTH = TILE + 301 };

static void reduce_with(const GnHostLoops* loops, const GnReduction* reduction, Real* partials) {
  Real items[GN_HOST_ROW];
  for (size_t first = 0; first < LENGTH; first += TILE) {
    const size_t count = gn_min_size(TILE, LENGTH - first);
    loops->accumulate_tile(reduction, 0, first, count, items);
    loops->join_items(gn_combiner(reduction->op), items, gn_min_size(GN_HOST_ROW, count),
                      first == 0, partials, GN_DEFAULT_THREADS);
  }
}

// The other suites test the loops that this CPU gets.
static void check_against_the_best(const GnHostLoops* other) {
  Pool* pool = new_pool(5, LENGTH, OWNED, &policies[0]);
  fill_at_random(pool, WITH_ZEROS);
  Real* a[5];
  for (size_t k = 0; k < 5; k++) a[k] = N_VGetArrayPointer(pool->vectors[k]);
  const GnHostLoops* best = gn_host_loops();

  for (GnMapOp op = GN_CONST; op <= GN_COMPARE; op++) {
    GnStep step = {op, random_value(), random_value(), a[0], a[1], a[3]};
    best->map(&step, 0, LENGTH);
    step.z = a[4];
    other->map(&step, 0, LENGTH);
    for (size_t i = 0; i < LENGTH; i++) CHECK_BITS(a[3][i], a[4][i]);

    // With a head and a tail of every length.
    const size_t first = (size_t)op;
    const size_t count = op == GN_COMPARE ? 3 : LENGTH - 3 * first;
    N_VConst(7, pool->vectors[4]);
    other->map_nontemporal(&step, first, count);
    for (size_t i = 0; i < LENGTH; i++) CHECK_BITS(a[4][i], i - first < count ? a[3][i] : 7);
  }
  for (GnReduceOp op = GN_DOT; op <= GN_CONSTRAINT_TEST; op++) {
    const GnReduction reduction = {.op = op,
                                   .length = LENGTH,
                                   .count = 1,
                                   .common = a[2],
                                   .z = gn_reduce_has_output(op) ? a[3] : NULL,
                                   .x = {a[0]},
                                   .y = {a[1]}};
    Real partials[2][GN_DEFAULT_THREADS];
    reduce_with(best, &reduction, partials[0]);
    reduce_with(other, &reduction, partials[1]);
    for (size_t t = 0; t < GN_DEFAULT_THREADS; t++) CHECK_BITS(partials[0][t], partials[1][t]);
    CHECK_BITS(best->join_threads(gn_combiner(op), a[0], GN_DEFAULT_THREADS),
               other->join_threads(gn_combiner(op), a[0], GN_DEFAULT_THREADS));
    CHECK_BITS(best->join_blocks(gn_combiner(op), a[0], 1000),
               other->join_blocks(gn_combiner(op), a[0], 1000));
  }
  free_pool(pool);
}

TEST(the_loops_for_every_processor_give_the_same_bits) {
  check_against_the_best(gn_host_loops());
  check_against_the_best(&gn_baseline_loops);
#if defined(__x86_64__)
  if (gn_has_avx2()) check_against_the_best(&gn_avx2_loops);
#endif
}

TEST(vectors_that_outgrow_the_caches_are_right) {
  const size_t length = GN_HOST_NONTEMPORAL_BYTES / sizeof(Real) / 2 + 3;
  N_Vector x = new_ramp((sunindextype)length, 0, 1);
  N_Vector z = N_VClone(x);
  for (int direction = 1; direction <= 2; direction++) {
    N_VScale((Real)direction, x, z);
    CHECK_RAMP(z, 0, (Real)direction);
  }
  N_VScale((Real)0.5, z, z);
  CHECK_RAMP(z, 0, 1);
  CHECK_EQ(N_VMaxNorm(z), (Real)(length - 1));
  DESTROY(x, z);
}

TEST(a_host_vector_has_one_array) {
  N_Vector x = N_VNew_Cuda(3, sunctx);
  Real* own = N_VGetArrayPointer(x);
  CHECK(own);
  CHECK_SAME(own, N_VGetDeviceArrayPointer(x));
  N_VConst(2, x);
  CHECK_EQ(own[2], 2);

  // As SUNDIALS's dense Jacobian does it.
  Real column[] = {1, 2, 3};
  N_VSetArrayPointer(column, x);
  CHECK_SAME(N_VGetDeviceArrayPointer(x), column);
  CHECK_EQ(N_VL1Norm(x), 6);
  N_VSetArrayPointer(own, x);
  N_VSetDeviceArrayPointer_Cuda(column, x);
  CHECK_SAME(N_VGetArrayPointer(x), column);
  DESTROY(x);
}

TEST(a_host_vector_with_two_user_arrays_computes_in_the_device_one) {
  Real host[] = {1, 2, 3};
  Real device[] = {0, 0, 0};
  N_Vector x = N_VMake_Cuda(3, host, device, sunctx);
  N_VCopyToDevice_Cuda(x);
  N_VScale(2, x, x);
  CHECK_EQ(host[2], 3);
  CHECK_EQ(device[2], 6);
  N_VCopyFromDevice_Cuda(x);
  CHECK_EQ(host[2], 6);
  N_VSetHostArrayPointer_Cuda(NULL, x);
  CHECK_SAME(N_VGetArrayPointer(x), device);
  DESTROY(x);
}

TEST(a_helper_is_asked_for_host_memory_only) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  N_Vector x = fill_ramp(N_VNewWithMemHelp_Cuda(10, SUNTRUE, helper, sunctx), 1, 0);
  CHECK_EQ(N_VL1Norm(x), 10);
  for (SUNMemoryType type = SUNMEMTYPE_HOST; type <= SUNMEMTYPE_UVM; type++)
    CHECK_EQ(statistics_of(helper, type).allocations, (type == SUNMEMTYPE_HOST));
  DESTROY(x);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(fetching_a_host_clones_pointer_makes_it_shared) {
  Pool* pool = new_pool(1, 3, OWNED, &policies[0]);
  defer_pool(pool, true);
  const Real* array = N_VGetArrayPointer(pool->vectors[0]);
  N_VConst(7, pool->vectors[0]);
  CHECK_EQ(array[2], 7);
  free_pool(pool);
}
