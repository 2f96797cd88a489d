// A user's own scatter, with Gnomon_AtomicAdd: element i of `count` adds 1 to target[i % length].
#pragma once

#include <gnomon/atomic_add.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t assemble_on_gpu(sunrealtype* target, unsigned length, unsigned count);

#ifdef __cplusplus
}
#endif
