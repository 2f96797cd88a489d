// Scatter-add.
#include <pthread.h>
#include <stdlib.h>

#include "nvector/cuda/ir/scatter.h"
#include "support/assemble.h"
#include "support/pool.h"
#include "support/vectors.h"

typedef struct {
  size_t count;
  sunindextype* index;
  Real* value;
} Entries;

// With `whole` values every order of addition is exact.
static Entries new_entries(size_t count, size_t length, bool whole) {
  const Entries e = {count, calloc(count + 1, sizeof *e.index), calloc(count + 1, sizeof *e.value)};
  CHECK(e.index && e.value);
  for (size_t k = 0; k < count; k++) {
    e.index[k] = (sunindextype)(k == count / 2 ? length - 1 : random_below(length));
    e.value[k] = whole ? (Real)random_below(9) - 4 : random_value();
  }
  return e;
}

static void free_entries(Entries e) {
  free(e.index);
  free(e.value);
}

static void* copy_to_device(const void* array, size_t bytes) {
  void* copy = NULL;
  CHECK_OK(cudaMalloc(&copy, bytes + 1));
  CHECK_OK(cudaMemcpy(copy, array, bytes, cudaMemcpyDefault));
  CHECK_OK(cudaDeviceSynchronize());
  return copy;
}

static SUNErrCode scatter(Entries e, N_Vector z, GnomonScatter strategy) {
  if (Gnomon_GetVectorBackend(z) == GNOMON_BACKEND_HOST)
    return Gnomon_ScatterAdd(e.count, e.index, e.value, z, strategy);
  sunindextype* index = copy_to_device(e.index, e.count * sizeof *e.index);
  Real* value = copy_to_device(e.value, e.count * sizeof *e.value);
  const SUNErrCode code = Gnomon_ScatterAdd(e.count, index, value, z, strategy);
  CHECK_EQ(cudaFree(index), cudaSuccess);
  CHECK_EQ(cudaFree(value), cudaSuccess);
  return code;
}

static void check_sums(size_t length, size_t count, GnomonScatter strategy, const Policy* policy) {
  describe_case("length %zu, count %zu, strategy %d, policy \"%s\"", length, count, (int)strategy,
                policy->name);
  Pool* pool = new_pool(1, length, UNALIGNED, policy);
  const Entries e = new_entries(count, length, true);
  CHECK_OK(scatter(e, fill_ramp(pool->vectors[0], 0, 1), strategy));
  Real* values = read_values(pool->vectors[0]);
  for (size_t k = 0; k < count; k++) values[e.index[k]] -= e.value[k];
  for (size_t i = 0; i < length; i++) CHECK_EQ(values[i], (Real)i);
  check_guards(pool);
  free(values);
  free_entries(e);
  free_pool(pool);
}

TEST(every_strategy_adds_every_entry_once) {
  const size_t sizes[][2] = {{1, 0}, {1, 1}, {1, 999}, {5000, 70}, {7, 25001}, {4099, 33333}};
  for (GnomonScatter strategy = 0; strategy <= GNOMON_SCATTER_COPIES; strategy++) {
    for (size_t s = 0; s < COUNT_OF(sizes); s++)
      check_sums(sizes[s][0], sizes[s][1], strategy, &policies[0]);
    for (size_t p = 1; p < POLICIES; p++)
      check_sums(50, p % 4 == 2 ? 17000 : 300, strategy, &policies[p]);
  }
}

TEST(copies_give_the_bits_of_their_definition_on_every_backend) {
  enum { LENGTH = 11, PARTS = 4, COUNT = PARTS * 8192 + 2, SHARE = COUNT / PARTS + 1 };
  const Entries e = new_entries(COUNT, LENGTH, false);
  Real copies[PARTS][LENGTH] = {0};
  for (size_t i = 0; i < LENGTH; i++) copies[0][i] = (Real)i;
  for (size_t k = 0; k < COUNT; k++) copies[k / SHARE][e.index[k]] += e.value[k];

  N_Vector z = new_ramp(LENGTH, 0, 1);
  CHECK_OK(scatter(e, z, on_gpu() ? GNOMON_SCATTER_COPIES : GNOMON_SCATTER_DEFAULT));
  Real* values = read_values(z);
  for (size_t i = 0; i < LENGTH; i++)
    CHECK_EQ(values[i], copies[0][i] + copies[1][i] + copies[2][i] + copies[3][i]);
  free(values);
  free_entries(e);
  DESTROY(z);
}

TEST(the_copies_never_exceed_their_bound) {
  for (size_t length = 1; length < (size_t)1 << 36; length = 3 * length + 1) {
    const GnScatter s = {.length = length, .parts = gn_scatter_parts(length, SIZE_MAX / 2)};
    CHECK_GE(s.parts, 1);
    CHECK_LE(gn_copy_bytes(&s), (size_t)256 << 20);
  }
}

TEST(an_index_out_of_range_is_named_and_nothing_is_added) {
  enum { LENGTH = 10, COUNT = 20000 };
  const struct {
    size_t position;
    sunindextype index;
    const char* report;
  } bad_indices[] = {{0, LENGTH, "index[0] is 10, but the vector's length is 10"},
                     {9001, -1, "index[9001] is -1"},
                     {COUNT - 1, INT32_MAX, "index[19999] is 2147483647"}};
  Pool* pool = new_pool(1, LENGTH, WRAPPED, &policies[0]);
  N_Vector z = fill_ramp(pool->vectors[0], 0, 1);
  for (size_t s = 0; s < COUNT_OF(bad_indices); s++) {
    const Entries e = new_entries(COUNT, LENGTH, true);
    e.index[bad_indices[s].position] = bad_indices[s].index;
    for (GnomonScatter strategy = GNOMON_SCATTER_ATOMIC; strategy <= GNOMON_SCATTER_COPIES;
         strategy++) {
      CHECK_EQ(scatter(e, z, strategy), SUN_ERR_ARG_OUTOFRANGE);
      CHECK_REPORT(bad_indices[s].report);
      CHECK_RAMP(z, 0, 1);
      CHECK_EQ(Gnomon_GetFailure(z), SUN_ERR_ARG_OUTOFRANGE);
      CHECK_OK(Gnomon_ClearFailure(z));
    }
    free_entries(e);
  }
  check_guards(pool);
  free_pool(pool);
}

TEST(bad_arguments_of_scatter_add_are_reported) {
  const sunindextype index[] = {0, 0};
  const Real value[] = {1, 1};
  N_Vector z = new_ramp(4, 0, 1);
  N_Vector empty = N_VNewEmpty_Cuda(sunctx);
  CHECK_EQ(Gnomon_ScatterAdd(2, index, NULL, z, GNOMON_SCATTER_DEFAULT), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("Gnomon_ScatterAdd: the array of indices or of values is NULL");
  CHECK_EQ(Gnomon_ScatterAdd(2, index, value, z, (GnomonScatter)3), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("unknown strategy");
  CHECK_NE(Gnomon_ScatterAdd(2, index, N_VGetDeviceArrayPointer(z) + 2, z, GNOMON_SCATTER_DEFAULT),
           0);
  CHECK_REPORT("the values overlap the vector");
  CHECK_NE(Gnomon_ScatterAdd(2, index, value, empty, GNOMON_SCATTER_DEFAULT), 0);
  CHECK_REPORT("the vector is empty");
  CHECK_NE(Gnomon_ScatterAdd(2, index, value, NULL, GNOMON_SCATTER_DEFAULT), 0);
  CHECK_PRINTED("the output is NULL");
  CHECK_OK(Gnomon_ScatterAdd(0, NULL, NULL, empty, GNOMON_SCATTER_DEFAULT));
  CHECK_RAMP(z, 0, 1);
  DESTROY(z, empty);
}

TEST(a_scatter_add_follows_deferred_operations) {
  Pool* pool = new_pool(1, 20, OWNED, &policies[0]);
  const Entries e = {2, (sunindextype[]){3, 3}, (Real[]){2, 5}};
  defer_pool(pool, true);
  N_VConst(1, pool->vectors[0]);
  CHECK_EQ(scatter(e, pool->vectors[0], GNOMON_SCATTER_DEFAULT), 0);
  CHECK_EQ(N_VMaxNorm(pool->vectors[0]), 8);
  CHECK_EQ(counter_of(pool->vectors[0], GNOMON_COUNTER_OPERATIONS), 3);
  free_pool(pool);
}

enum { TARGETS = 3, EACH = 9000, THREADS = 4 };

static void* assemble_on_cpu(void* target) {
  for (size_t i = 0; i < (size_t)TARGETS * EACH / THREADS; i++)
    Gnomon_AtomicAdd((Real*)target + i % TARGETS, 1);
  return NULL;
}

TEST(the_inline_add_serves_kernels_and_threads) {
  N_Vector z = new_ramp(TARGETS, 0, 0);
  Real* target = N_VGetDeviceArrayPointer(z);
  if (on_gpu()) {
    CHECK_OK(assemble_on_gpu(target, TARGETS, TARGETS * EACH));
  } else {
    pthread_t threads[THREADS];
    for (size_t t = 0; t < THREADS; t++)
      CHECK_OK(pthread_create(&threads[t], NULL, assemble_on_cpu, target));
    for (size_t t = 0; t < THREADS; t++) CHECK_OK(pthread_join(threads[t], NULL));
  }
  CHECK_RAMP(z, EACH, 0);
  DESTROY(z);
}
