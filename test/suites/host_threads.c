// The host backend's bits do not depend on the number of threads.
#include <omp.h>

#include "support/pool.h"
#include "support/vectors.h"

TEST(the_number_of_cpu_threads_changes_no_bit) {
  const int original = omp_get_max_threads();
  Pool* pool = new_pool(5, 41 * TILE + 5, OWNED, &policies[0]);
  Pool* start = new_pool(5, pool->length, OWNED, &policies[0]);
  fill_at_random(start, ORDINARY);
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 9, 2, AT_RANDOM);
    Real first[MAX_OPERANDS + 1];
    for (int threads = 1; threads < 8; threads = 2 * threads + 1) {
      describe_case("%s on %d threads", name_of(operation), threads);
      Real results[MAX_OPERANDS + 1];
      copy_pool(start, pool);
      omp_set_num_threads(threads);
      CHECK_OK(perform(&call, pool->vectors, results));
      // The output's fingerprint comes last.
      omp_set_num_threads(1);
      results[call.results] = N_VDotProd(pool->vectors[call.place[Z][0]], start->vectors[0]);
      for (size_t j = 0; j <= call.results; j++) {
        if (threads == 1) first[j] = results[j];
        CHECK_BITS(results[j], first[j]);
      }
    }
  }
  omp_set_num_threads(original);
  free_pool(pool);
  free_pool(start);
}
