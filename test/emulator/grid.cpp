// Runs a kernel: blocks one after another in a seeded order, and a block's threads as fibers.
//
// Each warp runs alone as far as it can, to the next barrier or its end, and the warps' order
// changes at every barrier. That is the most skewed schedule that CUDA allows, so a missing barrier
// shows. Within a warp, each lane runs alone to the next collective, so a missing __syncwarp shows
// too, unless a shuffle or a vote comes between the two accesses.
#include <cuda_pipeline_primitives.h>
#include <sundials/sundials_types.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "fiber.hpp"
#include "runtime.hpp"

extern "C" {
__attribute__((weak)) void __asan_poison_memory_region(const volatile void* first, size_t bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void* first, size_t bytes);
}

namespace {
constexpr unsigned kMaxThreads = 1024;
constexpr size_t kDefaultSharedBytes = size_t{48} << 10;
constexpr size_t kMaxSharedBytes = EMULATED_SHARED_BYTES;
}  // namespace

dim3 threadIdx, blockIdx, blockDim, gridDim;

// What `extern __shared__` in the library's kernels refers to.
namespace gn {
alignas(16) sunrealtype shared_reals[kMaxSharedBytes / sizeof(sunrealtype)];
}

namespace emulator {
namespace {

enum class State { kAtCollective, kAtBarrier, kFinished };

struct Copy {
  void* to;
  const void* from;
  size_t bytes;
};

struct Thread {
  State state;
  Collective collective;
  uint64_t offered;          // to it
  std::vector<Copy> copies;  // started, and not yet waited for
  size_t committed;          // the first so many of them
};

std::array<Thread, kMaxThreads> threads;
LaneValues gathered;  // by the running warp, at its last collective
const Work* kernel;
bool votes, verdict;  // of __syncthreads_or: so far, and at the last barrier

void stop_at(State state) {
  threads[threadIdx.x].state = state;
  Fiber::yield();
}

[[noreturn]] void serve_kernels() {
  for (;;) {
    (*kernel)();
    if (!threads[threadIdx.x].copies.empty()) die("a thread ended with a copy under way");
    stop_at(State::kFinished);
  }
}

void resume(unsigned thread) {
  static std::deque<Fiber> fibers;
  while (fibers.size() <= thread) fibers.emplace_back(serve_kernels);
  threadIdx = dim3(thread, 0, 0);
  fibers[thread].resume();
}

unsigned count_in(State state, unsigned first, unsigned end) {
  unsigned count = 0;
  for (unsigned t = first; t < end; t++) count += threads[t].state == state ? 1U : 0U;
  return count;
}

// `flip` permutes the lanes.
void run_warp(unsigned first, unsigned flip) {
  const unsigned end = std::min(first + kWarp, blockDim.x);
  for (;;) {
    for (unsigned lane = 0; lane < kWarp; lane++)
      if (first + (lane ^ flip) < end) resume(first + (lane ^ flip));
    const unsigned arrived = count_in(State::kAtCollective, first, end);
    if (arrived == 0) return;
    if (arrived != kWarp) die("a warp's collective names a thread that does not take part");
    for (unsigned t = first; t < end; t++) {
      if (threads[t].collective != threads[first].collective)
        die("a warp's threads wait at different collectives");
      gathered[t - first] = threads[t].offered;
    }
  }
}

std::vector<unsigned> shuffled(unsigned count, std::minstd_rand& random) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0U);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

void run_block(size_t shared_bytes, std::minstd_rand& random) {
  std::fill_n(gn::shared_reals, shared_bytes / sizeof(sunrealtype), NAN);
  for (;;) {
    for (const unsigned warp : shuffled((blockDim.x + kWarp - 1) / kWarp, random))
      run_warp(warp * kWarp, static_cast<unsigned>(random() % kWarp));
    const unsigned waiting = count_in(State::kAtBarrier, 0, blockDim.x);
    if (waiting == 0) return;
    if (waiting != blockDim.x) die("some threads ended while others wait at a barrier");
    verdict = votes;
    votes = false;
  }
}

void limit_shared_memory(size_t bytes) {
  if (__asan_poison_memory_region == nullptr) return;
  __asan_poison_memory_region(gn::shared_reals, kMaxSharedBytes);
  __asan_unpoison_memory_region(gn::shared_reals, bytes);
}

// By the address of each kernel that has asked for more than the default.
std::map<intptr_t, size_t>& allowed_shared_bytes() {
  static std::map<intptr_t, size_t> allowed;
  return allowed;
}

bool is_launchable(const cudaLaunchConfig_t& config, intptr_t address) {
  const auto allowed = allowed_shared_bytes().find(address);
  const size_t shared_bytes =
      allowed == allowed_shared_bytes().end() ? kDefaultSharedBytes : allowed->second;
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  if (grid.z != 1 || block.y != 1 || block.z != 1) die("only x blocks in x-y grids are emulated");
  return grid.x >= 1 && grid.x <= INT32_MAX && grid.y >= 1 && grid.y <= UINT16_MAX &&
         block.x >= 1 && block.x <= kMaxThreads && config.dynamicSmemBytes <= shared_bytes;
}

void run_grid(const cudaLaunchConfig_t& config, const Work& thread) {
  if (happens_to_fail(EMULATED_KERNEL_RUN)) {
    device_fault() = cudaErrorIllegalAddress;
    return;
  }
  const EmulatorState& state = *emulator_state();
  std::minstd_rand random(size_t{state.seed} * 1000003 + state.count[EMULATED_KERNEL_RUN]);
  kernel = &thread;
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  limit_shared_memory(config.dynamicSmemBytes);
  const unsigned along_x = state.block_count != 0 ? state.block_count : gridDim.x;
  for (const unsigned block : shuffled(along_x * gridDim.y, random)) {
    blockIdx = dim3(state.first_block + block % along_x, block / along_x, 0);
    run_block(config.dynamicSmemBytes, random);
  }
}

// For check_every_kernel.sh. The program may be loaded anywhere, so a kernel is known by its
// distance from another function.
void log_launch(intptr_t address) {
  const char* const path = std::getenv("GNOMON_EMULATOR_LAUNCHES");
  if (path == nullptr) return;
  std::ofstream(path, std::ios::app)
      << address - reinterpret_cast<intptr_t>(emulator_state) << '\n';
}

}  // namespace

cudaError_t launch(const cudaLaunchConfig_t& config, intptr_t address, Work thread) {
  return api_call([&] {
    if (!is_launchable(config, address)) return cudaErrorInvalidConfiguration;
    if (happens_to_fail(EMULATED_LAUNCH)) return cudaErrorLaunchOutOfResources;
    log_launch(address);
    EmulatorState& state = *emulator_state();
    state.blocks = size_t{config.gridDim.x} * config.gridDim.y;
    state.threads = config.blockDim.x;
    state.shared_bytes = config.dynamicSmemBytes;
    state.stream = config.stream;
    state.device = current_device();
    enqueue(config.stream, [config, body = std::move(thread)] { run_grid(config, body); });
    return cudaSuccess;
  });
}

cudaError_t allow_shared_bytes(intptr_t address, int bytes) {
  return api_call([&] {
    if (bytes < 0 || bytes > emulator_state()->shared_bytes_limit) return cudaErrorInvalidValue;
    allowed_shared_bytes()[address] = static_cast<size_t>(bytes);
    return cudaSuccess;
  });
}

const LaneValues& gather(Collective kind, unsigned mask, uint64_t offered) {
  if (mask != 0xffffffffU) die("only collectives of whole warps are emulated");
  Thread& self = threads[threadIdx.x];
  self.collective = kind;
  self.offered = offered;
  stop_at(State::kAtCollective);
  return gathered;
}

unsigned largest(Collective kind, unsigned mask, unsigned offered) {
  const LaneValues& values = gather(kind, mask, offered);
  return static_cast<unsigned>(*std::max_element(values.begin(), values.end()));
}

}  // namespace emulator

int __syncthreads_or(int predicate) {
  emulator::votes = emulator::votes || predicate != 0;
  emulator::stop_at(emulator::State::kAtBarrier);
  return static_cast<int>(emulator::verdict);
}

void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes) {
  const auto addresses = reinterpret_cast<uintptr_t>(shared) | reinterpret_cast<uintptr_t>(global);
  if ((bytes != 4 && bytes != 8 && bytes != 16) || addresses % bytes != 0)
    emulator::die("an asynchronous copy must be of 4, 8 or 16 aligned bytes");
  const emulator::OwnAllocations own;
  emulator::threads[threadIdx.x].copies.push_back({shared, global, bytes});
  std::memset(shared, 0xff, bytes);
}

void __pipeline_commit() {
  emulator::Thread& self = emulator::threads[threadIdx.x];
  self.committed = self.copies.size();
}

void __pipeline_wait_prior(size_t batches_left_pending) {
  if (batches_left_pending != 0) emulator::die("only waits for all copies are emulated");
  emulator::Thread& self = emulator::threads[threadIdx.x];
  const auto end = self.copies.begin() + static_cast<ptrdiff_t>(self.committed);
  for (auto copy = self.copies.begin(); copy != end; ++copy)
    std::memcpy(copy->to, copy->from, copy->bytes);
  self.copies.erase(self.copies.begin(), end);
  self.committed = 0;
}
