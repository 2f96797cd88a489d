// Every kernel and every path through shared memory, in few enough launches for compute-sanitizer.
#include "support/pool.h"
#include "support/vectors.h"

static void check_all(Operation first, size_t length, size_t count, size_t policy, GnomonSums sums,
                      bool deferred) {
  describe_case("length %zu, policy \"%s\", sums %d, deferred %d", length, policies[policy].name,
                (int)sums, deferred);
  Pool* pool = new_pool(5, length, OWNED, &policies[policy]);
  Pool* host = new_host_pool(5, length);
  defer_pool(pool, deferred);
  for (size_t k = 0; k < 5; k++) CHECK_OK(Gnomon_SetSums(pool->vectors[k], sums));
  for (Operation operation = first; operation < OPERATIONS; operation++) {
    fill_at_random(host, WITH_ZEROS);
    copy_pool(host, pool);
    N_VAbs(host->vectors[0], host->vectors[0]);  // something to fuse with
    N_VAbs(pool->vectors[0], pool->vectors[0]);
    const Call call = plan_call(operation, count, 4, AT_RANDOM);
    Real tested[MAX_OPERANDS];
    Real on_host[MAX_OPERANDS + 1];
    CHECK_OK(perform(&call, pool->vectors, tested));
    host->policy = pool->policy;
    check_both_against_oracle(&call, host, tested, on_host);
    check_same_values(pool, host);
  }
  free_pool(pool);
  free_pool(host);
}

TEST(every_operation_runs_under_each_algorithm) {
  const size_t one_of_each[] = {0, 6, 7, 9};
  for (int deferred = 0; deferred < 2; deferred++) {
    for (size_t p = 0; p < COUNT_OF(one_of_each); p++)
      check_all(p == 0 ? 0 : DOT_PROD, TILE + 5, p == 0 ? 9 : 3, one_of_each[p],
                GNOMON_SUMS_ORDERED, deferred);
    check_all(DOT_PROD, TILE + 5, 3, 0, GNOMON_SUMS_BINNED, deferred);
  }
}

TEST(the_kernels_for_batches_of_results_run) {
  for (GnomonSums sums = 0; sums <= GNOMON_SUMS_BINNED; sums++)
    check_all(DOT_PROD_MULTI, 16 * TILE + 1, 2, 8, sums, false);
}

TEST(the_scatter_add_kernels_run) {
  enum { COUNT = 16384 };
  N_Vector zeros = new_ramp(sizeof(sunindextype) > sizeof(Real) ? 2 * COUNT : COUNT, 0, 0);
  N_Vector ones = new_ramp(COUNT, 1, 0);
  N_Vector z = new_ramp(1, 0, 0);
  const void* index = N_VGetDeviceArrayPointer(zeros);
  for (GnomonScatter strategy = GNOMON_SCATTER_ATOMIC; strategy <= GNOMON_SCATTER_COPIES;
       strategy++)
    CHECK_OK(Gnomon_ScatterAdd(COUNT, index, N_VGetDeviceArrayPointer(ones), z, strategy));
  CHECK_RAMP(z, 2 * COUNT, 0);
  DESTROY(zeros, ones, z);
}
