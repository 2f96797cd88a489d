// Loads the library as a plugin, works on several threads, and unloads it. OpenMP's threads are
// then still spinning, so they would crash if their code had been unloaded too.
#include <dlfcn.h>
#include <gnomon/compat.h>
#include <stdio.h>
#include <stdlib.h>
#include <sundials/sundials_nvector.h>
#include <time.h>

enum { LENGTH = 1000000 };

static int use_and_unload(const char* path, SUNContext sunctx) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) return fprintf(stderr, "%s\n", dlerror());
  N_Vector (*new_vector)(sunindextype, SUNContext) = NULL;
  *(void**)&new_vector = dlsym(library, "N_VNew_Cuda");
  N_Vector x = new_vector(LENGTH, sunctx);
  N_VConst(1, x);
  const sunrealtype norm = N_VL1Norm(x);
  N_VDestroy(x);
  return dlclose(library) != 0 || norm != LENGTH ||
         nanosleep(&(struct timespec){0, 50000000}, NULL) != 0;
}

int main(int argc, char** argv) {
  SUNContext sunctx = NULL;
#if GNOMON_SUNDIALS_HAS_COMMUNICATOR_TYPE
  int failed = SUNContext_Create(SUN_COMM_NULL, &sunctx);
#else
  int failed = SUNContext_Create(NULL, &sunctx);
#endif
  for (int round = 0; round < 3 && !failed; round++)
    failed = argc != 2 || use_and_unload(argv[1], sunctx);
  return SUNContext_Free(&sunctx) != 0 || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
