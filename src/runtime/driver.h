// The one thing that Gnomon needs of CUDA's driver API: the runtime cannot say that a thread has no
// CUDA context, nor return it to that state.
#pragma once

#include <stdbool.h>

// If the thread has no CUDA context, makes the device's primary context current and returns true.
bool gn_push_context_if_none(int device);

// Undoes a push that returned true.
void gn_pop_context(int device);
