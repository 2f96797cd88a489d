// The emulator exposes the mistakes that the other suites rely on it to expose.
#include <emulator.h>

#include <array>
#include <cmath>

#include "runtime/intrinsics.cuh"
#include "support/vectors.h"

namespace {

constexpr unsigned kThreads = 128;
using Values = std::array<Real, kThreads>;

__global__ void reverse(Real* out, bool with_barrier) {
  gn::shared_reals[threadIdx.x] = static_cast<Real>(threadIdx.x);
  if (with_barrier) __syncthreads();
  out[threadIdx.x] = gn::shared_reals[kThreads - 1 - threadIdx.x];
}

__global__ void swap_neighbours(Real* out, bool with_barrier) {
  gn::shared_reals[threadIdx.x] = static_cast<Real>(threadIdx.x);
  if (with_barrier) __syncwarp();
  out[threadIdx.x] = gn::shared_reals[threadIdx.x ^ 1U];
}

__global__ void copy_through_shared(Real* out, bool with_wait) {
  gn::start_copy_to_shared(&out[threadIdx.x], &gn::shared_reals[threadIdx.x]);
  if (with_wait) gn::wait_for_copies();
  const Real seen = gn::shared_reals[threadIdx.x];
  gn::wait_for_copies();
  out[threadIdx.x] = 2 * seen;
}

__global__ void shift(Real* out, unsigned distance) {
  out[threadIdx.x] = __shfl_down_sync(0xffffffffU, static_cast<Real>(threadIdx.x), distance);
}

__global__ void note_order(Real* out, unsigned* next) {
  if (threadIdx.x == 0) out[atomicAdd(next, 1U)] = static_cast<Real>(blockIdx.x);
}

template <typename Argument>
Values run(void (*kernel)(Real*, Argument), unsigned blocks, Argument argument) {
  Values out;
  out.fill(-1);
  const cudaLaunchConfig_t config = {dim3(blocks), dim3(kThreads), sizeof out, nullptr};
  CHECK_OK(cudaLaunchKernelEx(&config, kernel, out.data(), argument));
  CHECK_EQ(out[0], -1);  // nothing runs until something waits
  CHECK_OK(cudaStreamSynchronize(nullptr));
  return out;
}

bool is_reversed(const Values& values) {
  for (unsigned t = 0; t < kThreads; t++)
    if (values[t] != static_cast<Real>(kThreads - 1 - t)) return false;
  return true;
}

}  // namespace

TEST(a_missing_barrier_gives_a_wrong_answer) {
  CHECK(is_reversed(run(reverse, 1, true)));
  CHECK(!is_reversed(run(reverse, 1, false)));
}

TEST(a_missing_barrier_within_a_warp_gives_a_wrong_answer) {
  const Values right = run(swap_neighbours, 1, true);
  CHECK(right[0] == 1 && right[1] == 0);
  const Values wrong = run(swap_neighbours, 1, false);
  CHECK(std::isnan(wrong[0] + wrong[1]));
}

TEST(an_asynchronous_copy_arrives_only_at_the_wait) {
  CHECK_EQ(run(copy_through_shared, 1, true)[5], -2);
  CHECK(std::isnan(run(copy_through_shared, 1, false)[5]));
}

TEST(a_shuffle_stays_inside_its_warp) {
  const Values out = run(shift, 1, 2U);
  CHECK_EQ(out[0], 2);
  CHECK_EQ(out[29], 31);
  CHECK_EQ(out[30], 30);
  CHECK_EQ(out[32], 34);
}

TEST(the_seed_decides_the_order_of_blocks) {
  const auto order = [](unsigned seed) {
    emulator_reset();
    emulator_state()->seed = seed;
    unsigned next = 0;
    return run(note_order, kThreads, &next);
  };
  const Values first = order(1);
  CHECK(order(1) == first);
  CHECK(order(2) != first);
}
