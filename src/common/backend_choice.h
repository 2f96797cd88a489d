#pragma once

#include <gnomon/gnomon.h>

// CUDA or HOST, for a vector about to be constructed. UNSET after reporting why there is none.
// `devices`, unless NULL, learns how many GPUs the backend has.
GnomonBackend gn_choose_backend(SUNContext sunctx, const char* function, int* devices);
