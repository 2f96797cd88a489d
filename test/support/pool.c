#include "support/pool.h"

#include <math.h>
#include <stdlib.h>

#include "support/oracle.h"
#include "support/vectors.h"

enum { GUARD_CELLS = 8, GUARD_VALUE = 777 };

#define SHUFFLE GNOMON_BLOCK_SHUFFLE
#define RAKING GNOMON_BLOCK_RAKING
#define COMMUTATIVE GNOMON_BLOCK_RAKING_COMMUTATIVE
const Policy policies[POLICIES] = {
    {"default", 0, 0, 0, 0, SHUFFLE, GNOMON_GRID_ORDERED},
    {"three blocks", 256, 3, 256, 3, SHUFFLE, GNOMON_GRID_ORDERED},
    {"smallest", 1, 2, 32, 1, SHUFFLE, GNOMON_GRID_ORDERED},
    {"odd sizes", 100, 0, 96, 0, SHUFFLE, GNOMON_GRID_ORDERED},
    {"largest", 1024, 0, 1024, 0, SHUFFLE, GNOMON_GRID_ORDERED},
    {"raking", 64, 0, 256, 2, RAKING, GNOMON_GRID_ORDERED},
    {"raking, five warps", 33, 5, 160, 0, RAKING, GNOMON_GRID_ORDERED},
    {"commutative raking", 512, 1, 256, 2, COMMUTATIVE, GNOMON_GRID_ORDERED},
    {"commutative raking, one warp", 32, 0, 32, 0, COMMUTATIVE, GNOMON_GRID_ORDERED},
    {"atomic", 128, 0, 256, 0, SHUFFLE, GNOMON_GRID_ATOMIC},
    {"atomic raking", 1000, 2, 512, 2, RAKING, GNOMON_GRID_ATOMIC},
    {"atomic commutative raking", 7, 0, 64, 4, COMMUTATIVE, GNOMON_GRID_ATOMIC}};

void set_policy(N_Vector v, const Policy* policy, cudaStream_t stream) {
  SUNCudaExecPolicy* streaming = NULL;
  SUNCudaExecPolicy* reduction = NULL;
  if (policy->stream_block > 0) {
    streaming = policy->stream_grid > 0
                    ? Gnomon_NewGridStridePolicy(policy->stream_block, policy->stream_grid, stream,
                                                 v->sunctx)
                    : Gnomon_NewThreadDirectPolicy(policy->stream_block, stream, v->sunctx);
    reduction =
        Gnomon_NewReductionPolicy(policy->block_algorithm, policy->grid_algorithm,
                                  policy->reduce_block, policy->reduce_grid, stream, v->sunctx);
    CHECK(streaming && reduction);
  }
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(v, streaming, reduction));
  CHECK_OK(Gnomon_SetStream(v, stream));
  Gnomon_FreePolicy(streaming);
  Gnomon_FreePolicy(reduction);
}

// ---- Making and filling

static N_Vector new_wrapper(N_Vector origin, size_t length, bool unaligned, N_Vector* guarded) {
  *guarded = new_ramp((sunindextype)(length + 2 * (size_t)GUARD_CELLS), GUARD_VALUE, 0);
  N_Vector v = N_VCloneEmpty_Cuda(origin);
  CHECK(v);
  N_VSetDeviceArrayPointer_Cuda(N_VGetDeviceArrayPointer_Cuda(*guarded) + GUARD_CELLS + unaligned,
                                v);
  return v;
}

Pool* new_pool(size_t count, size_t length, Layout layout, const Policy* policy) {
  Pool* pool = calloc(1, sizeof *pool);
  CHECK(pool);
  CHECK_LE(count, ROLES * MAX_OPERANDS);
  pool->length = length;
  pool->count = count;
  pool->policy = policy;
  N_Vector origin =
      (layout == MANAGED ? N_VNewManaged_Cuda : N_VNew_Cuda)((sunindextype)length, sunctx);
  CHECK(origin);
  set_policy(origin, policy, NULL);

  const size_t odd_one = random_below(count);
  for (size_t k = 0; k < count; k++) {
    const bool unaligned = layout == UNALIGNED || (layout == ONE_UNALIGNED && k == odd_one);
    pool->vectors[k] = unaligned || layout == WRAPPED
                           ? new_wrapper(origin, length, unaligned, &pool->guarded[k])
                           : N_VClone_Cuda(origin);
    CHECK(pool->vectors[k]);
  }
  N_VDestroy_Cuda(origin);
  return pool;
}

Pool* new_host_pool(size_t count, size_t length) {
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  Pool* pool = new_pool(count, length, OWNED, &policies[0]);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  return pool;
}

void free_pool(Pool* pool) {
  for (size_t k = 0; k < pool->count; k++) DESTROY(pool->vectors[k], pool->guarded[k]);
  free(pool);
}

void defer_pool(Pool* pool, bool deferred) {
  for (size_t k = 0; k < pool->count; k++) CHECK_OK(Gnomon_SetDeferred(pool->vectors[k], deferred));
}

static Real draw(Flavour flavour, size_t length) {
  const Real specials[] = {
      (Real)NAN, (Real)INFINITY,     -(Real)INFINITY,     0,
      -(Real)0,  SUN_SMALL_REAL / 8, -SUN_SMALL_REAL / 3, SUN_SMALL_REAL * SUN_UNIT_ROUNDOFF};
  if (flavour == WITH_ZEROS && random_below(2) == 0) return (Real)random_below(5) - 2;
  // About two to a vector, so that not every sum is a NaN.
  if (flavour == WITH_SPECIALS && random_below(length) < 2)
    return specials[random_below(COUNT_OF(specials))];
  return random_value();
}

void fill_at_random(Pool* pool, Flavour flavour) {
  Real* values = calloc(pool->length + 1, sizeof *values);
  CHECK(values);
  for (size_t k = 0; k < pool->count; k++) {
    for (size_t i = 0; i < pool->length; i++) values[i] = draw(flavour, pool->length);
    write_values(pool->vectors[k], values);
  }
  free(values);
}

void copy_pool(const Pool* from, Pool* to) {
  for (size_t k = 0; k < from->count; k++) {
    Real* values = read_values(from->vectors[k]);
    write_values(to->vectors[k], values);
    free(values);
  }
}

// ---- Checking

static void check_guards_of(const Pool* pool, size_t k) {
  if (!pool->guarded[k]) return;
  Real* values = read_values(pool->guarded[k]);
  const size_t first = (size_t)(Gnomon_BorrowDeviceArray(pool->vectors[k]) -
                                N_VGetDeviceArrayPointer_Cuda(pool->guarded[k]));
  for (size_t i = 0; i < pool->length + 2 * (size_t)GUARD_CELLS; i++)
    if ((i < first || i >= first + pool->length) && values[i] != GUARD_VALUE)
      FAIL("a guard cell of vector %zu was overwritten", k);
  free(values);
}

void check_guards(const Pool* pool) {
  for (size_t k = 0; k < pool->count; k++) check_guards_of(pool, k);
}

// From the tree that docs/architecture.md describes, for the smallest block that the policy can
// get.
static size_t summation_depth(const Pool* pool) {
  const size_t block = pool->policy->reduce_block > 0 ? pool->policy->reduce_block : 256;
  const size_t threads = block < 256 ? block : 256;
  const size_t tiles = pool->length / (threads * TILE / 256) + 1;
  const size_t partials = tiles < 1056 ? tiles : 1056;
  const size_t in_thread = 4 + 2 + tiles / partials + 1;  // rows, items and tiles
  const size_t in_block = 5 + (pool->policy->block_algorithm == SHUFFLE ? 4 : 15);
  if (pool->policy->grid_algorithm == GNOMON_GRID_ATOMIC) return in_thread + in_block + partials;
  return in_thread + in_block + partials / threads + 1 + in_block;
}

static Expected* read_exactly(N_Vector v, size_t length) {
  Real* values = read_values(v);
  Expected* exact = calloc(length + 1, sizeof *exact);
  CHECK(exact);
  for (size_t i = 0; i < length; i++) exact[i].value = (long double)values[i];
  free(values);
  return exact;
}

static void check_values(const Call* call, const char* what, size_t which, const Real* actual,
                         const Expected* expected, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!agrees(actual[i], expected[i]))
      FAIL("%s: %s %zu has %.17g at %zu, not %.20Lg within %.3Lg", name_of(call->operation), what,
           which, (double)actual[i], i, expected[i].value, expected[i].slack);
}

void check_both_against_oracle(const Call* call, Pool* pool, const Real* other_results,
                               Real* results) {
  const size_t count = pool->count;
  Expected* expected[COUNT_OF(pool->vectors)];
  Expected expected_results[MAX_OPERANDS];
  CHECK_LE(call->vectors, count);
  for (size_t k = 0; k < count; k++) expected[k] = read_exactly(pool->vectors[k], pool->length);
  predict(call, expected, pool->length, summation_depth(pool), expected_results);

  for (size_t j = 0; j <= call->results; j++) results[j] = GUARD_VALUE;
  CHECK_OK(perform(call, pool->vectors, results));

  check_values(call, "result list", 0, results, expected_results, call->results);
  if (other_results)
    check_values(call, "result list", 1, other_results, expected_results, call->results);
  CHECK_EQ(results[call->results], GUARD_VALUE);
  for (size_t k = 0; k < count; k++) {
    Real* values = read_values(pool->vectors[k]);
    check_values(call, "vector", k, values, expected[k], pool->length);
    free(values);
    free(expected[k]);
  }
  check_guards(pool);
}

void check_against_oracle(const Call* call, Pool* pool) {
  Real results[MAX_OPERANDS + 1];
  check_both_against_oracle(call, pool, NULL, results);
}

bool has_default_bits(const Policy* policy) {
  return (policy->reduce_block == 0 || policy->reduce_block == 256) &&
         policy->block_algorithm == SHUFFLE && policy->grid_algorithm == GNOMON_GRID_ORDERED;
}

static void check_equal(const char* what, const Real* first, const Real* second, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!same_bits(first[i], second[i]))
      FAIL("%s: %a and %a differ, at %zu", what, (double)first[i], (double)second[i], i);
}

void check_same_values(const Pool* first, const Pool* second) {
  for (size_t k = 0; k < first->count; k++) {
    Real* one = read_values(first->vectors[k]);
    Real* other = read_values(second->vectors[k]);
    check_equal("a vector", one, other, first->length);
    free(one);
    free(other);
  }
}

void check_same_bits(const Call* call, Pool* first, Pool* second) {
  Real results[2][MAX_OPERANDS];
  CHECK_OK(perform(call, first->vectors, results[0]));
  CHECK_OK(perform(call, second->vectors, results[1]));
  check_equal(name_of(call->operation), results[0], results[1], call->results);
  if (call->operands[Z] > 0) check_same_values(first, second);
}
