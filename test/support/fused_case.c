#include "support/fused_case.h"

#include "support/vectors.h"

// Leaves out the vector `spared`, since an operation on a wrapped vector would flush the queue.
static void run_steps(const Pool* pool, size_t steps, size_t spared) {
  for (size_t k = 0; k < steps + pool->count; k++) {
    const size_t z = k % pool->count;
    const size_t x = (z + 1) % pool->count == spared ? z : (z + 1) % pool->count;
    if (z == spared) continue;
    N_VLinearSum(SUN_RCONST(0.5), pool->vectors[x], SUN_RCONST(-0.75), pool->vectors[z],
                 pool->vectors[z]);
  }
}

static void move_wrapper_to(Pool* pool, size_t place) {
  size_t from = 0;
  while (!pool->guarded[from]) from++;
  N_Vector wrapper = pool->vectors[from];
  N_Vector guarded = pool->guarded[from];
  pool->vectors[from] = pool->vectors[place];
  pool->guarded[from] = NULL;
  pool->vectors[place] = wrapper;
  pool->guarded[place] = guarded;
}

void check_fused(FusedCase c) {
  const Policy* policy = &policies[c.policy];
  describe_case("policy \"%s\", length %zu, %zu vectors, %zu steps, %s of %zu, sums %d%s",
                policy->name, c.length, c.vectors, c.steps, name_of(c.last), c.count, (int)c.sums,
                c.unaligned ? ", unaligned" : "");
  const Call call = plan_call(c.last, c.count > 0 ? c.count : 1, 1, c.aliasing);
  const size_t vectors = c.vectors > call.vectors ? c.vectors : call.vectors;
  const size_t spared = c.unaligned ? call.place[X][0] : vectors;

  // A fused reduction is ordered whatever the policy says.
  Policy ordered = *policy;
  ordered.grid_algorithm = GNOMON_GRID_ORDERED;
  Pool* eager = new_pool(vectors, c.length, OWNED, &ordered);
  Pool* deferred = new_pool(vectors, c.length, c.unaligned ? ONE_UNALIGNED : OWNED, policy);
  if (c.unaligned) move_wrapper_to(deferred, spared);
  for (size_t k = 0; k < vectors; k++) {
    CHECK_OK(Gnomon_SetSums(eager->vectors[k], c.sums));
    CHECK_OK(Gnomon_SetSums(deferred->vectors[k], c.sums));
    CHECK_OK(Gnomon_SetErrorNorm(eager->vectors[k], c.norm));
    CHECK_OK(Gnomon_SetErrorNorm(deferred->vectors[k], c.norm));
  }

  // The host backend takes the eager steps, because it is much faster than the emulator.
  Pool* host = new_host_pool(vectors, c.length);
  fill_at_random(host, WITH_ZEROS);
  copy_pool(host, deferred);
  run_steps(host, c.steps, spared);
  copy_pool(host, eager);
  free_pool(host);

  defer_pool(deferred, true);
  run_steps(deferred, c.steps, spared);
  check_same_bits(&call, deferred, eager);
  check_same_values(deferred, eager);
  check_guards(deferred);
  CHECK_EQ(counter_of(deferred->vectors[0], GNOMON_COUNTER_LAUNCHES), 1);
  free_pool(deferred);
  free_pool(eager);
}
