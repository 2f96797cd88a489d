// Asynchronous copies from global to shared memory. The destination holds NaNs from the start of a
// copy until the wait for it, so reading it too early shows.
#pragma once

#include <cstddef>

void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes);
void __pipeline_commit();
void __pipeline_wait_prior(size_t batches_left_pending);
