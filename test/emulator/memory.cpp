// Allocations and copies. All memory is from malloc, so AddressSanitizer guards it.
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "runtime.hpp"

namespace emulator {
namespace {

enum class Space { kPageable, kRegistered, kPinned, kDevice, kManaged };

struct Allocation {
  size_t bytes;
  Space space;
};

std::map<const char*, Allocation>& allocations() {
  static std::map<const char*, Allocation> all;
  return all;
}

Space space_of(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  auto found = allocations().upper_bound(byte);
  if (found == allocations().begin()) return Space::kPageable;
  --found;
  return byte < found->first + found->second.bytes ? found->second.space : Space::kPageable;
}

cudaError_t allocate(void** array, size_t bytes, Space space) {
  return unsafe_api_call([&] {
    constexpr size_t kCapacity = size_t{1} << 32;
    constexpr size_t kAlignment = 256;
    if (happens_to_fail(EMULATED_ALLOCATION) || bytes > kCapacity ||
        posix_memalign(array, kAlignment, bytes) != 0)
      return cudaErrorMemoryAllocation;
    std::memset(*array, 0xff, bytes);  // NaNs, so that reading what was never written shows
    allocations()[static_cast<const char*>(*array)] = {bytes, space};
    emulator_state()->live_allocations++;
    emulator_state()->allocation_device = current_device();
    return cudaSuccess;
  });
}

// In the order of `stream` if there is one. Works after a fault too, as a real process gets its
// memory back in the end.
cudaError_t release(void* array, bool pinned, const cudaStream_t* stream = nullptr) {
  const RuntimeLock lock;
  if (array == nullptr) return cudaSuccess;
  if (breaks_a_capture()) return last_error() = cudaErrorStreamCaptureUnsupported;
  const auto found = allocations().find(static_cast<const char*>(array));
  if (found == allocations().end() || (found->second.space == Space::kPinned) != pinned)
    die("freeing memory that was not allocated that way");
  if (stream == nullptr) {
    emulator_state()->device_stalls++;
    finish_all();
  }
  allocations().erase(found);
  emulator_state()->live_allocations--;
  const std::shared_ptr<void> doomed(array, std::free);
  if (stream != nullptr) enqueue(*stream, [doomed] {});
  return device_fault();
}

// As in CUDA, a pageable source is read at once but arrives in stream order, and a pageable
// destination makes the call wait.
cudaError_t copy(void* to, const void* from, size_t bytes, cudaStream_t stream, bool async) {
  return api_call([&] {
    if (happens_to_fail(EMULATED_COPY)) return cudaErrorInvalidValue;
    const bool staged = space_of(from) == Space::kPageable;
    if (staged) {
      const auto* const source = static_cast<const char*>(from);
      enqueue(stream, [to, held = std::vector<char>(source, source + bytes)] {
        std::copy(held.begin(), held.end(), static_cast<char*>(to));
      });
    } else {
      enqueue(stream, [=] { std::memcpy(to, from, bytes); });
    }
    const bool waits = space_of(to) == Space::kPageable || (!async && !staged);
    return waits ? finish(stream) : cudaSuccess;
  });
}

}  // namespace
}  // namespace emulator

using emulator::Space;

cudaError_t cudaMalloc(void** array, size_t bytes) {
  return emulator::allocate(array, bytes, Space::kDevice);
}

cudaError_t cudaMallocManaged(void** array, size_t bytes, unsigned /*flags*/) {
  return emulator::allocate(array, bytes, Space::kManaged);
}

cudaError_t cudaMallocHost(void** array, size_t bytes) {
  return emulator::allocate(array, bytes, Space::kPinned);
}

cudaError_t cudaHostAlloc(void** array, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(array, bytes);
}

cudaError_t cudaHostGetDevicePointer(void** mapped, void* pinned, unsigned /*flags*/) {
  return emulator::api_call([&] {
    const Space space = emulator::space_of(pinned);
    if (space != Space::kPinned && space != Space::kRegistered) return cudaErrorInvalidValue;
    *mapped = pinned;
    return cudaSuccess;
  });
}

cudaError_t cudaHostRegister(void* array, size_t bytes, unsigned /*flags*/) {
  return emulator::unsafe_api_call([&] {
    if (emulator::space_of(array) != Space::kPageable) return cudaErrorHostMemoryAlreadyRegistered;
    if (emulator::happens_to_fail(EMULATED_ALLOCATION)) return cudaErrorMemoryAllocation;
    emulator::allocations()[static_cast<const char*>(array)] = {bytes, Space::kRegistered};
    emulator_state()->live_allocations++;
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* array) {
  const emulator::RuntimeLock lock;
  if (emulator::breaks_a_capture())
    return emulator::last_error() = cudaErrorStreamCaptureUnsupported;
  if (emulator::space_of(array) != Space::kRegistered)
    return emulator::last_error() = cudaErrorHostMemoryNotRegistered;
  emulator_state()->live_allocations -=
      emulator::allocations().erase(static_cast<const char*>(array));
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const emulator::RuntimeLock lock;
  switch (emulator::space_of(address)) {
  case Space::kPageable: attributes->type = cudaMemoryTypeUnregistered; break;
  case Space::kRegistered:
  case Space::kPinned: attributes->type = cudaMemoryTypeHost; break;
  case Space::kDevice: attributes->type = cudaMemoryTypeDevice; break;
  case Space::kManaged: attributes->type = cudaMemoryTypeManaged; break;
  }
  return cudaSuccess;
}

// Frees all that CUDA allocated, and unregisters the rest. Streams and events stay.
cudaError_t cudaDeviceReset() {
  const emulator::RuntimeLock lock;
  emulator::finish_all();
  for (const auto& [array, allocation] : emulator::allocations())
    if (allocation.space != Space::kRegistered) std::free(const_cast<char*>(array));
  emulator_state()->live_allocations -= emulator::allocations().size();
  emulator::allocations().clear();
  return cudaSuccess;
}

cudaError_t cudaFree(void* array) { return emulator::release(array, false); }

cudaError_t cudaFreeHost(void* array) { return emulator::release(array, true); }

// The memory holds NaNs again when the stream gets there, which spoils any use ahead of it.
cudaError_t cudaMallocAsync(void** array, size_t bytes, cudaStream_t stream) {
  const cudaError_t error = cudaMalloc(array, bytes);
  if (error != cudaSuccess) return error;
  return emulator::api_call([&] {
    emulator::enqueue(stream, [fresh = *array, bytes] { std::memset(fresh, 0xff, bytes); });
    return cudaSuccess;
  });
}

cudaError_t cudaFreeAsync(void* array, cudaStream_t stream) {
  return emulator::release(array, false, &stream);
}

// A pool is just its release threshold.
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int /*device*/) {
  static uint64_t threshold;
  *pool = reinterpret_cast<cudaMemPool_t>(&threshold);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  std::memcpy(value, pool, sizeof(uint64_t));
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  std::memcpy(pool, value, sizeof(uint64_t));
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/) {
  return emulator::copy(to, from, bytes, nullptr, false);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return emulator::copy(to, from, bytes, stream, true);
}

cudaError_t cudaMemsetAsync(void* array, int value, size_t bytes, cudaStream_t stream) {
  return emulator::api_call([&] {
    if (emulator::happens_to_fail(EMULATED_COPY)) return cudaErrorInvalidValue;
    emulator::enqueue(stream, [=] { std::memset(array, value, bytes); });
    return cudaSuccess;
  });
}
