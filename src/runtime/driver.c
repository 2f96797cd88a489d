#include "runtime/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

// Linking the driver would keep the library from loading on a machine that has none. So its
// functions are looked up in the copy that the runtime has loaded. Each returns 0 on success.
static struct {
  int (*get_current)(void** context);
  int (*get_device)(int* handle, int device);
  int (*retain)(void** context, int handle);
  int (*release)(int handle);
  int (*push)(void* context);
  int (*pop)(void** context);
  bool found;
} driver;

static void find_driver(void) {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
#define FIND(member, name) (*(void**)& driver.member = dlsym(library, name))
  driver.found = library && FIND(get_current, "cuCtxGetCurrent") &&
                 FIND(get_device, "cuDeviceGet") && FIND(retain, "cuDevicePrimaryCtxRetain") &&
                 FIND(release, "cuDevicePrimaryCtxRelease_v2") &&
                 FIND(push, "cuCtxPushCurrent_v2") && FIND(pop, "cuCtxPopCurrent_v2");
#undef FIND
}

bool gn_push_context_if_none(int device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)pthread_once(&once, find_driver);
  void* context = NULL;
  int handle = 0;
  if (!driver.found || driver.get_current(&context) != 0 || context) return false;
  if (driver.get_device(&handle, device) != 0 || driver.retain(&context, handle) != 0) return false;
  if (driver.push(context) == 0) return true;
  (void)driver.release(handle);
  return false;
}

void gn_pop_context(int device) {
  void* context = NULL;
  int handle = 0;
  (void)driver.pop(&context);
  if (driver.get_device(&handle, device) == 0) (void)driver.release(handle);
}
