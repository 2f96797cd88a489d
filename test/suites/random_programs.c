// Random programs, run twice: on this run's executor with random memory, policies and streams, and
// on the host executor, where the oracle checks every call. Nothing waits for the first but the
// program's own calls, so a missing wait or event changes what it finally holds.
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { PROGRAMS = 60, ACTIONS = 30, VECTORS = 5, STREAMS = 3 };

typedef struct {
  Pool *tested, *reference;
  cudaStream_t streams[STREAMS];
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
  program->tested->policy = program->reference->policy = policy;
  for (size_t k = 0; k < VECTORS; k++)
    set_policy(program->tested->vectors[k], policy, random_stream(program));
}

// Also keeps the vectors from filling up with NaNs.
static void refill(Program* program) {
  fill_at_random(program->reference, (Flavour)random_below(FLAVOURS));
  for (size_t k = 0; k < VECTORS; k++)
    CHECK_OK(N_VBufUnpack(program->tested->vectors[k],
                          N_VGetArrayPointer(program->reference->vectors[k])));
}

static void compare_vector(const Program* program, size_t k) {
  const size_t length = program->tested->length;
  const Real* expected = N_VGetArrayPointer(program->reference->vectors[k]);
  Real* values = calloc(length + 1, sizeof *values);
  CHECK(values && N_VBufPack(program->tested->vectors[k], values) == SUN_SUCCESS);
  for (size_t i = 0; i < length; i++)
    if (!same_bits(values[i], expected[i]))
      FAIL("vector %zu has %a at %zu, not %a", k, (double)values[i], i, (double)expected[i]);
  free(values);
}

static void call_at_random(Program* program) {
  const Call call = plan_call((Operation)random_below(OPERATIONS), 1 + random_below(10),
                              1 + random_below(3), AT_RANDOM);
  Real tested[MAX_OPERANDS];
  Real reference[MAX_OPERANDS + 1];
  CHECK_OK(perform(&call, program->tested->vectors, tested));
  check_both_against_oracle(&call, program->reference, tested, reference);
  for (size_t j = 0; j < call.results && has_default_bits(program->tested->policy); j++)
    CHECK(same_bits(tested[j], reference[j]));
}

static void act_at_random(Program* program) {
  const size_t k = random_below(VECTORS);
  N_Vector v = program->tested->vectors[k];
  switch (random_below(20)) {
  case 0: change_policy(program); break;
  case 1: CHECK_OK(Gnomon_SetStream(v, random_stream(program))); break;
  case 2: CHECK_OK(N_VEnableFusedOps_Cuda(v, (sunbooleantype)random_below(2))); break;
  case 3: refill(program); break;
  case 4:
  case 5: compare_vector(program, k); break;
  default: call_at_random(program);
  }
}

TEST(random_programs_agree_with_the_oracle_and_the_host_executor) {
  Program program = {0};
  for (size_t s = 1; s < STREAMS && on_gpu(); s++) program.streams[s] = new_stream();
  for (int number = 0; number < PROGRAMS; number++) {
    const size_t length = random_length();
    const Layout layout = (Layout)random_below(LAYOUTS);
    program.tested = new_pool(VECTORS, length, layout, &policies[0]);
    program.reference = new_host_pool(VECTORS, length);
    change_policy(&program);
    refill(&program);
    for (int action = 0; action < ACTIONS; action++) {
      describe_case("program %d, action %d, length %zu, layout %d, policy \"%s\"", number, action,
                    length, (int)layout, program.tested->policy->name);
      act_at_random(&program);
    }
    for (size_t k = 0; k < VECTORS; k++) compare_vector(&program, k);
    check_guards(program.tested);
    free_pool(program.tested);
    free_pool(program.reference);
  }
  for (size_t s = 1; s < STREAMS && on_gpu(); s++) CHECK_OK(cudaStreamDestroy(program.streams[s]));
}
