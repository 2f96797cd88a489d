// Random programs, run three times: deferred or not on this run's backend, with random memory,
// policies and streams; eagerly on the same backend; and on the host backend, where the oracle
// checks every call. Nothing waits for the first or flushes it but the program's own calls, so a
// missing wait, event or flush changes what it finally holds. The program also keeps pointers, and
// uses them at any moment for views, kernels and copies of its own.
#include <stdlib.h>

#include "support/pool.h"
#include "support/user_code.h"
#include "support/vectors.h"

enum { PROGRAMS = 80, ACTIONS = 40, VECTORS = 5, STREAMS = 3 };

typedef struct {
  Pool *tested, *eager, *reference;
  cudaStream_t streams[STREAMS];
  Real* kept[VECTORS];  // pointers that it has fetched from the tested vectors, or NULL
  bool long_runs;       // it seldom does what would flush the queue
} Program;

static size_t random_length(void) {
  const size_t scales[] = {4, 70, TILE, 4 * TILE};
  if (random_below(4) == 0) return (1 + random_below(12)) * TILE / 4 + random_below(3) - 1;
  return random_below(scales[random_below(COUNT_OF(scales))]);
}

static cudaStream_t random_stream(const Program* program) {
  return program->streams[random_below(STREAMS)];
}

static void change_policy(Program* program) {
  const Policy* policy = &policies[random_below(3) == 0 ? 0 : random_below(POLICIES)];
  cudaStream_t common = random_stream(program);
  program->tested->policy = program->reference->policy = policy;
  for (size_t k = 0; k < VECTORS; k++) {
    set_policy(program->tested->vectors[k], policy,
               program->long_runs ? common : random_stream(program));
    set_policy(program->eager->vectors[k], policy, NULL);
  }
}

// Also keeps the vectors from filling up with NaNs.
static void refill(Program* program) {
  fill_at_random(program->reference, (Flavour)random_below(FLAVOURS));
  for (size_t k = 0; k < VECTORS; k++) {
    Real* values = N_VGetArrayPointer(program->reference->vectors[k]);
    CHECK_OK(N_VBufUnpack(program->tested->vectors[k], values));
    CHECK_OK(N_VBufUnpack(program->eager->vectors[k], values));
  }
}

static void compare_values(const Program* program, size_t k, const Real* values) {
  const Real* expected = N_VGetArrayPointer(program->reference->vectors[k]);
  for (size_t i = 0; i < program->tested->length; i++)
    if (!same_bits(values[i], expected[i]))
      FAIL("vector %zu has %a at %zu, not %a", k, (double)values[i], i, (double)expected[i]);
}

// A kept pointer is read first, with no call that could flush.
static void compare_vector(const Program* program, size_t k) {
  const size_t length = program->tested->length;
  Real* values = calloc(length + 1, sizeof *values);
  CHECK(values);
  if (program->kept[k]) {
    copy_raw(program->tested->vectors[k], values, program->kept[k], length);
  } else {
    CHECK_OK(N_VBufPack(program->tested->vectors[k], values));
  }
  compare_values(program, k, values);
  CHECK_OK(N_VBufPack(program->eager->vectors[k], values));
  compare_values(program, k, values);
  free(values);
}

// ---- The caller's own work. The other two pools get the same through vector operations.

static void keep_pointer(Program* program, size_t k) {
  Real* (*const getters[])(N_Vector) = {N_VGetDeviceArrayPointer, N_VGetHostArrayPointer_Cuda,
                                        N_VGetArrayPointer};
  program->kept[k] =
      getters[on_gpu() ? 0 : random_below(COUNT_OF(getters))](program->tested->vectors[k]);
}

static Real* kept_or_borrowed(const Program* program, size_t k) {
  return program->kept[k] ? program->kept[k]
                          : Gnomon_BorrowDeviceArray(program->tested->vectors[k]);
}

static void scale_in_other_pools(const Program* program, Real scale, size_t from, size_t to) {
  N_VScale(scale, program->eager->vectors[from], program->eager->vectors[to]);
  N_VScale(scale, program->reference->vectors[from], program->reference->vectors[to]);
}

// The vector knows nothing of work through a kept pointer, so the caller finishes that itself
// before the vector can move to another stream.
static void finish_own_work(const Program* program, size_t k) {
  cudaStream_t stream = NULL;
  CHECK_OK(Gnomon_GetStream(program->tested->vectors[k], &stream));
  if (on_gpu() && program->kept[k]) CHECK_OK(cudaStreamSynchronize(stream));
}

static void double_in_own_kernel(const Program* program, size_t k) {
  Real* array = kept_or_borrowed(program, k);
  add_in_user_code(program->tested->vectors[k], 1, array, array);
  finish_own_work(program, k);
  scale_in_other_pools(program, 2, k, k);
}

static void make_own_copy(const Program* program, size_t from, size_t to) {
  if (from == to) return;
  copy_raw(program->tested->vectors[to], kept_or_borrowed(program, to),
           kept_or_borrowed(program, from), program->tested->length);
  scale_in_other_pools(program, 1, from, to);
}

static void negate_through_a_view(const Program* program, size_t k) {
  if (!program->kept[k]) return;
  N_Vector v = program->tested->vectors[k];
  N_Vector view = N_VMake_Cuda(N_VGetLength(v), NULL, program->kept[k], sunctx);
  cudaStream_t stream = NULL;
  CHECK_OK(Gnomon_GetStream(v, &stream));
  CHECK_OK(Gnomon_SetStream(view, stream));
  CHECK_OK(Gnomon_SetDeferred(view, SUNTRUE));
  N_VScale(-1, view, view);
  DESTROY(view);
  finish_own_work(program, k);
  scale_in_other_pools(program, -1, k, k);
}

// ---- The program's calls of the library

static void call_at_random(Program* program) {
  Call call;
  do {
    call = plan_call((Operation)random_below(OPERATIONS), 1 + random_below(14), 1 + random_below(3),
                     random_below(8) == 0 ? ALL_THE_SAME : AT_RANDOM);
  } while (program->long_runs && call.results > 0 && random_below(4) != 0);

  Real tested[MAX_OPERANDS];
  Real eager[MAX_OPERANDS];
  Real reference[MAX_OPERANDS + 1];
  const Policy* policy = program->tested->policy;
  CHECK_OK(perform(&call, program->tested->vectors, tested));
  check_both_against_oracle(&call, program->reference, tested, reference);
  for (size_t j = 0; j < call.results && has_default_bits(policy); j++)
    CHECK_BITS(tested[j], reference[j]);

  CHECK_OK(perform(&call, program->eager->vectors, eager));
  for (size_t j = 0; j < call.results && policy->grid_algorithm != GNOMON_GRID_ATOMIC; j++)
    CHECK_BITS(tested[j], eager[j]);
}

// The vector leaves its context, for one of its own.
static void emigrate(Program* program, size_t k) {
  N_Vector old = program->tested->vectors[k];
  if (program->tested->guarded[k]) return;
  N_Vector root = N_VNew_Cuda(N_VGetLength(old), sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, Gnomon_IsDeferred(old)));
  set_policy(root, program->tested->policy, random_stream(program));
  program->tested->vectors[k] = N_VClone(root);
  N_VScale(1, old, program->tested->vectors[k]);
  program->kept[k] = NULL;
  DESTROY(old, root);
}

static void act_at_random(Program* program) {
  const size_t k = random_below(VECTORS);
  N_Vector v = program->tested->vectors[k];
  switch (random_below(program->long_runs ? 90 : 40)) {
  case 0: change_policy(program); break;
  case 1: CHECK_OK(Gnomon_SetStream(v, random_stream(program))); break;
  case 2: CHECK_OK(N_VEnableFusedOps_Cuda(v, (sunbooleantype)random_below(2))); break;
  case 3: CHECK_OK(Gnomon_SetDeferred(v, !Gnomon_IsDeferred(v))); break;
  case 4: emigrate(program, k); break;
  case 5:
  case 6: refill(program); break;
  case 7:
  case 8: compare_vector(program, k); break;
  case 9:
  case 10:
  case 11: keep_pointer(program, k); break;
  case 12:
  case 13:
  case 14: double_in_own_kernel(program, k); break;
  case 15:
  case 16: make_own_copy(program, random_below(VECTORS), k); break;
  case 17:
  case 18: negate_through_a_view(program, k); break;
  default: call_at_random(program);
  }
}

static void run_programs(bool deferred) {
  Program program = {0};
  uint64_t saved = 0;
  for (size_t s = 1; s < STREAMS && on_gpu(); s++) program.streams[s] = new_stream();
  for (int number = 0; number < PROGRAMS; number++) {
    const size_t length = random_length();
    program.long_runs = deferred && number % 4 != 0;
    const Layout layout =
        program.long_runs && number % 3 != 0 ? OWNED : (Layout)random_below(LAYOUTS);
    program.tested = new_pool(VECTORS, length, layout, &policies[0]);
    program.eager = new_pool(VECTORS, length, OWNED, &policies[0]);
    program.reference = new_host_pool(VECTORS, length);
    // A pointer counts even if it was fetched before kernel fusion was turned on.
    for (size_t k = 0; k < VECTORS; k++) program.kept[k] = NULL;
    if (number % 2 == 0) keep_pointer(&program, 0);
    defer_pool(program.tested, deferred);
    change_policy(&program);
    refill(&program);
    for (int action = 0; action < ACTIONS; action++) {
      describe_case("program %d, action %d, length %zu, layout %d, policy \"%s\"", number, action,
                    length, (int)layout, program.tested->policy->name);
      act_at_random(&program);
    }
    for (size_t k = 0; k < VECTORS; k++) compare_vector(&program, k);
    check_guards(program.tested);
    saved += counter_of(program.tested->vectors[0], GNOMON_COUNTER_BYTES_SAVED);
    free_pool(program.tested);
    free_pool(program.eager);
    free_pool(program.reference);
  }
  CHECK(saved > 0 || !deferred);
  for (size_t s = 1; s < STREAMS && on_gpu(); s++) CHECK_OK(cudaStreamDestroy(program.streams[s]));
}

TEST(eager_programs_agree_with_the_oracle_and_the_host_backend) { run_programs(false); }

TEST(deferred_programs_agree_with_the_oracle_and_with_eager_ones) { run_programs(true); }
