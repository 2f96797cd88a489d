#pragma once

#include <gnomon/gnomon.h>

// The backend for a vector that is about to be constructed: CUDA or HOST. If none can be used, it
// reports why and returns UNSET. Unless `devices` is NULL, it receives the number of GPUs.
GnomonBackend gn_choose_backend(SUNContext sunctx, const char* function, int* devices);
