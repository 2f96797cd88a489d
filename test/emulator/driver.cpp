// The few functions of the CUDA driver that the library looks up. The linker sends its calls of
// dlopen and dlsym here (--wrap).
#include <map>
#include <string_view>

#include "runtime.hpp"

namespace {

// Only their addresses matter: one for each device, and one for the driver library.
char contexts[32];
char library;

int get_current(void** context) {
  *context = emulator::has_context() ? &contexts[emulator::current_device()] : nullptr;
  return 0;
}

int get_device(int* handle, int device) {
  *handle = device;
  return 0;
}

int retain(void** context, int handle) {
  *context = &contexts[handle];
  return 0;
}

int release(int /*handle*/) { return 0; }

int push(void* context) {
  if (emulator::has_context()) emulator::die("a stack of CUDA contexts is not emulated");
  const emulator::RuntimeLock lock;
  return emulator::bind_context(static_cast<int>(static_cast<char*>(context) - contexts));
}

int pop(void** context) {
  get_current(context);
  emulator::has_context() = false;
  emulator::current_device() = 0;
  return 0;
}

}  // namespace

extern "C" void* __wrap_dlopen(const char* file, int /*flags*/) {
  return std::string_view(file) == "libcuda.so.1" ? &library : nullptr;
}

extern "C" void* __wrap_dlsym(void* /*handle*/, const char* name) {
  const emulator::OwnAllocations own;
  const std::map<std::string_view, void*> functions = {
      {"cuCtxGetCurrent", reinterpret_cast<void*>(get_current)},
      {"cuDeviceGet", reinterpret_cast<void*>(get_device)},
      {"cuDevicePrimaryCtxRetain", reinterpret_cast<void*>(retain)},
      {"cuDevicePrimaryCtxRelease_v2", reinterpret_cast<void*>(release)},
      {"cuCtxPushCurrent_v2", reinterpret_cast<void*>(push)},
      {"cuCtxPopCurrent_v2", reinterpret_cast<void*>(pop)}};
  return functions.at(name);
}
