// Many reductions of changing data while another stream saturates memory. No emulator models weak
// memory ordering, so only this suite, on a card, can show a missing fence around the ticket or the
// polled flag. Every value is a small whole number, so each answer is exact, and a stale partial
// or total differs from it.
//
// It stops after GNOMON_TEST_REDUCTIONS reductions or after a minute, and prints how many it made.
#include <stdlib.h>
#include <time.h>

#include "support/pool.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
enum { REDUCTIONS = 120, LONGEST_POWER = 14, TRAFFIC_BYTES = 1 << 12 };
#else
enum { REDUCTIONS = 1000000, LONGEST_POWER = 21, TRAFFIC_BYTES = 1 << 27 };  // beyond any cache
#endif

// There are more dot products than share one flag. The largest value times the longest length is
// exact in single precision.
enum { SECONDS = 60, DOTS = 9, LARGEST_VALUE = 7, COPIES_AT_A_TIME = 4 };

typedef struct {
  cudaStream_t stream;
  Real *from, *to;
  cudaEvent_t halfway;
} Traffic;

static Traffic new_traffic(void) {
  Traffic traffic = {new_stream(), new_array(TRAFFIC_BYTES / sizeof(Real)),
                     new_array(TRAFFIC_BYTES / sizeof(Real)), NULL};
  CHECK_OK(cudaMemsetAsync(traffic.from, 0, TRAFFIC_BYTES, traffic.stream));
  CHECK_OK(cudaEventCreateWithFlags(&traffic.halfway, cudaEventDisableTiming));
  return traffic;
}

// Adds copies once half of the last ones have ended, so that the stream is never empty.
static void keep_traffic_going(const Traffic* traffic) {
  if (cudaEventQuery(traffic->halfway) == cudaErrorNotReady) {
    (void)cudaGetLastError();
    return;
  }
  for (int copy = 0; copy < COPIES_AT_A_TIME; copy++) {
    if (copy == COPIES_AT_A_TIME / 2) CHECK_OK(cudaEventRecord(traffic->halfway, traffic->stream));
    CHECK_OK(cudaMemcpyAsync(traffic->to, traffic->from, TRAFFIC_BYTES, cudaMemcpyDefault,
                             traffic->stream));
  }
}

static void free_traffic(const Traffic* traffic) {
  CHECK_OK(cudaStreamSynchronize(traffic->stream));
  CHECK_OK(cudaEventDestroy(traffic->halfway));
  CHECK_OK(cudaStreamDestroy(traffic->stream));
  free_array(traffic->from);
  free_array(traffic->to);
}

static void check_reduction(N_Vector x, N_Vector ones, Real value) {
  const Real sum = value * (Real)N_VGetLength(x);
  N_Vector others[DOTS];
  Real dots[DOTS];
  switch (random_below(4)) {
  case 0: CHECK_EQ(N_VL1Norm(x), sum); break;
  case 1: CHECK_EQ(N_VMin(x), value); break;
  case 2: CHECK_EQ(N_VMaxNorm(x), value); break;
  default:
    for (size_t j = 0; j < DOTS; j++) others[j] = ones;
    CHECK_OK(N_VDotProdMulti(DOTS, x, others, dots));
    for (size_t j = 0; j < DOTS; j++) CHECK_EQ(dots[j], sum);
  }
}

// Two vectors on two streams take turns, so that each reuses the workspace as soon as the other's
// flag has been seen.
static void run_one_shape(const Traffic* traffic, size_t reductions, bool fused) {
  const size_t half = (size_t)1 << (8 + random_below(LONGEST_POWER - 8));
  const size_t length = half + random_below(half);
  Policy policy = policies[random_below(2) ? 0 : random_below(POLICIES)];
  if (policy.reduce_block > 0) {
    policy.stream_block = 256;
    policy.stream_grid = 0;
    policy.reduce_grid = 2 + random_below((size_t)2 << random_below(10));
  }
  const GnomonSums sums = random_below(4) ? GNOMON_SUMS_ORDERED : GNOMON_SUMS_BINNED;
  describe_case("length %zu, policy \"%s\", grid %zu, sums %d, fused %d", length, policy.name,
                policy.reduce_grid, (int)sums, fused);

  cudaStream_t streams[] = {new_stream(), new_stream()};
  Pool* pool = new_pool(4, length, OWNED, &policy);
  defer_pool(pool, fused);
  for (size_t k = 0; k < pool->count; k++) {
    CHECK_OK(Gnomon_SetStream(pool->vectors[k], streams[k % 2]));
    CHECK_OK(Gnomon_SetSums(pool->vectors[k], sums));
    N_VConst(1, pool->vectors[k]);
  }
  Real held[] = {1, 1};
  for (size_t turn = 0; turn < reductions; turn++) {
    if (turn % 4 == 0) keep_traffic_going(traffic);
    N_Vector x = pool->vectors[turn % 2];
    const Real value = (Real)(1 + (turn + 1) % LARGEST_VALUE);
    N_VAddConst(x, value - held[turn % 2], x);
    held[turn % 2] = value;
    check_reduction(x, pool->vectors[2 + turn % 2], value);
  }
  free_pool(pool);
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

TEST(reductions_of_changing_data_are_exact_while_memory_is_saturated) {
  const char* text = getenv("GNOMON_TEST_REDUCTIONS");
  const size_t wanted = text ? strtoul(text, NULL, 10) : REDUCTIONS;
  CHECK_GT(wanted, 0);
  const Traffic traffic = new_traffic();
  const time_t start = time(NULL);
  size_t made = 0;
  size_t shapes = 0;
  // The runs grow, so that a slow machine sees several shapes too.
  for (size_t run = 4; made < wanted && difftime(time(NULL), start) < SECONDS; run += 2) {
    run_one_shape(&traffic, run, shapes++ % 2 == 1);
    made += run;
  }
  free_traffic(&traffic);
  printf("%zu reductions of the %zu wanted, in %zu shapes\n", made, wanted, shapes);
}
