#pragma once

#include <cuda_runtime.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "machine.h"

// ISO C has no cast from dlsym's result to a function pointer.
static inline bool find_symbol(void* library, const char* name, void* function_pointer) {
  void* symbol = dlsym(library, name);
  memcpy(function_pointer, &symbol, sizeof symbol);
  return symbol != NULL;
}

#define FIND(library, name, function) find_symbol(library, name, &(function))

// cuBLAS is too large to travel with the benchmarks, so it is loaded at run time. This gives the
// library, and starts *handle unless it has been started. It returns NULL after saying why.
static inline void* open_cublas(void** handle) {
  char name[32];
  (void)snprintf(name, sizeof name, "libcublas.so.%d", CUDART_VERSION / 1000);
  void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  int (*create)(void** handle) = NULL;
  if (library && (*handle || (FIND(library, "cublasCreate_v2", create) && create(handle) == 0)))
    return library;
  note_skipped(library ? "it cannot be started" : dlerror(), "cuBLAS");
  return NULL;
}
