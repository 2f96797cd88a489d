// The host backend as a part of the caller's process: floating-point traps, small stacks and fork.
// These need the optimised library, without sanitizers.
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { EXCEPTIONS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW };

// Short enough for one thread, whose flags the test can read.
static const size_t short_lengths[] = {1, 7, 64, TILE, 3 * TILE + 5};

static bool divides_by_any_element(Operation operation) {
  return operation == DIV || operation == INV;
}

TEST(good_data_raise_no_floating_point_exception) {
  for (int mode = 0; mode < 4; mode++) {
    for (size_t n = 0; n < COUNT_OF(short_lengths); n++) {
      Pool* pool = new_pool(5, short_lengths[n], OWNED, &policies[0]);
      defer_pool(pool, mode % 2 == 1);
      for (size_t k = 0; k < pool->count; k++)
        CHECK_OK(Gnomon_SetSums(pool->vectors[k], (GnomonSums)(mode / 2)));
      for (Operation operation = 0; operation < OPERATIONS; operation++) {
        describe_case("%s, length %zu, mode %d", name_of(operation), pool->length, mode);
        const Call call = plan_call(operation, 2, 2, AT_RANDOM);
        Real results[MAX_OPERANDS];
        fill_at_random(pool, divides_by_any_element(operation) ? ORDINARY : WITH_ZEROS);
        CHECK_OK(feclearexcept(EXCEPTIONS));
        N_VScale(1, pool->vectors[0], pool->vectors[0]);  // for the operation to be fused with
        CHECK_OK(perform(&call, pool->vectors, results));
        CHECK_OK(Gnomon_Flush(pool->vectors[0]));
        CHECK_EQ(fetestexcept(EXCEPTIONS), 0);
      }
      free_pool(pool);
    }
  }
}

TEST(elements_that_a_reduction_skips_raise_no_floating_point_exception) {
  const Real skipped[] = {SUN_BIG_REAL, (Real)INFINITY, (Real)NAN};
  for (size_t k = 0; k < 2 * COUNT_OF(skipped); k++) {
    describe_case("case %zu", k);
    N_Vector x = new_ramp(TILE + 100, skipped[k / 2], 0);
    N_Vector zeros = new_ramp(TILE + 100, 0, 0);
    CHECK_OK(Gnomon_SetSums(x, (GnomonSums)(k % 2)));
    CHECK_OK(feclearexcept(EXCEPTIONS));
    CHECK_EQ(N_VWrmsNormMask(x, x, zeros), 0);
    CHECK_EQ(N_VWrmsNormMask(x, zeros, zeros), 0);
    CHECK_EQ(N_VMinQuotient(x, zeros), SUN_BIG_REAL);
    CHECK_EQ(fetestexcept(EXCEPTIONS), 0);
    DESTROY(x, zeros);
  }
}

// ---- Stacks

enum { STACK_BYTES = 1 << 20, PATTERN = 0xa5 };

static void* perform_every_call(void* pool) {
  static Call call;  // the test's own data stay off the stack that it measures
  static Real results[MAX_OPERANDS];
  N_Vector* v = ((Pool*)pool)->vectors;
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    call = plan_call(operation, 40, 2, AT_RANDOM);
    N_VScale(1, v[0], v[0]);
    CHECK_OK(perform(&call, v, results));
  }
  FILE* file = tmpfile();
  N_VPrintFile(v[0], file);
  CHECK_OK(fclose(file));
  return NULL;
}

static void* do_nothing(void* pool) {
  (void)pool;
  return NULL;
}

// Stacks grow downwards, so the untouched bytes come first.
static size_t stack_used_by(void* (*work)(void*), Pool* pool) {
  unsigned char* stack = aligned_alloc(1 << 16, STACK_BYTES);
  CHECK(stack);
  for (size_t i = 0; i < STACK_BYTES; i++) stack[i] = PATTERN;
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK_OK(pthread_attr_init(&attributes));
  CHECK_OK(pthread_attr_setstack(&attributes, stack, STACK_BYTES));
  CHECK_OK(pthread_create(&thread, &attributes, work, pool));
  CHECK_OK(pthread_join(thread, NULL));
  CHECK_OK(pthread_attr_destroy(&attributes));
  size_t untouched = 0;
  while (stack[untouched] == PATTERN) untouched++;
  free(stack);
  return STACK_BYTES - untouched;
}

// The measure includes the test's own frames, so the library needs less.
TEST(any_call_fits_in_48_kb_of_stack) {
  for (int mode = 0; mode < 8; mode++) {
    describe_case("mode %d", mode);
    Pool* pool = new_pool(5, mode < 4 ? 3 : 40 * TILE + 1, OWNED, &policies[0]);
    fill_at_random(pool, ORDINARY);
    defer_pool(pool, mode % 2 == 1);
    for (size_t k = 0; k < pool->count; k++)
      CHECK_OK(Gnomon_SetSums(pool->vectors[k], (GnomonSums)(mode / 2 % 2)));
    CHECK_LE(stack_used_by(perform_every_call, pool) - stack_used_by(do_nothing, pool), 48 * 1024);
    free_pool(pool);
  }
}

// ---- Fork

static bool sums_and_scatters_rightly(void) {
  enum { LENGTH = 100 * TILE };
  static const sunindextype zeros[LENGTH];
  N_Vector ones = new_ramp(LENGTH, 1, 0);
  N_Vector z = new_ramp(1, 0, 0);
  for (GnomonScatter strategy = GNOMON_SCATTER_ATOMIC; strategy <= GNOMON_SCATTER_COPIES;
       strategy++)
    CHECK_OK(Gnomon_ScatterAdd(LENGTH, zeros, N_VGetArrayPointer(ones), z, strategy));
  const bool right = N_VL1Norm(ones) == LENGTH && N_VMin(z) == 2 * LENGTH;
  DESTROY(ones, z);
  return right;
}

TEST(a_forked_child_works_after_its_parent_has_used_threads) {
  CHECK(sums_and_scatters_rightly());
  const pid_t child = fork();
  CHECK_GE(child, 0);
  if (child == 0) {
    alarm(60);  // ends a child that waits for its parent's threads
    _exit(sums_and_scatters_rightly() ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = -1;
  CHECK_EQ(waitpid(child, &status, 0), child);
  CHECK_EQ(status, 0);
}
