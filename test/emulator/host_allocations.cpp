// Lets host allocations fail. The linker sends the program's own calls here (--wrap), and not those
// of shared libraries such as SUNDIALS, which does not check its own.
#include <cerrno>
#include <new>

#include "runtime.hpp"

namespace {

thread_local int inside_emulator;

bool must_fail() {
  return inside_emulator == 0 && emulator::happens_to_fail(EMULATED_HOST_ALLOCATION);
}

}  // namespace

emulator::OwnAllocations::OwnAllocations() { inside_emulator++; }
emulator::OwnAllocations::~OwnAllocations() { inside_emulator--; }

extern "C" {

void* __real_malloc(size_t bytes);
void* __wrap_malloc(size_t bytes) { return must_fail() ? nullptr : __real_malloc(bytes); }

void* __real_calloc(size_t count, size_t bytes);
void* __wrap_calloc(size_t count, size_t bytes) {
  return must_fail() ? nullptr : __real_calloc(count, bytes);
}

int __real_posix_memalign(void** array, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void** array, size_t alignment, size_t bytes) {
  return must_fail() ? ENOMEM : __real_posix_memalign(array, alignment, bytes);
}

// operator new
void* __real__Znwm(size_t bytes);
void* __wrap__Znwm(size_t bytes) {
  if (must_fail()) throw std::bad_alloc();
  return __real__Znwm(bytes);
}
}
