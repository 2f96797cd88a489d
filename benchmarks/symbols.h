#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// ISO C has no cast from dlsym's result to a function pointer.
static inline bool find_symbol(void* library, const char* name, void* function_pointer) {
  void* symbol = dlsym(library, name);
  memcpy(function_pointer, &symbol, sizeof symbol);
  return symbol != NULL;
}

#define FIND(library, name, function) find_symbol(library, name, &(function))
