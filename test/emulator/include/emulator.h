// What tests can see and change in the emulator.
#pragma once

#include <cuda_runtime.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// The shared memory that a kernel may ask for, as on a card of compute capability 8.6.
enum { EMULATED_SHARED_BYTES = 99 << 10 };

// Things that are counted, and can be made to fail.
typedef enum {
  EMULATED_HOST_ALLOCATION,  // malloc, new and the like, outside SUNDIALS and the emulator
  EMULATED_ALLOCATION,
  EMULATED_COPY,  // or memset
  EMULATED_LAUNCH,
  EMULATED_KERNEL_RUN,  // fails as a device fault, which every later call reports
  EMULATED_EVENT,       // its creation
  EMULATED_SYNCHRONIZE,
  EMULATED_KINDS
} EmulatedKind;

typedef struct {
  int devices;
  int shared_bytes_limit;  // that a kernel may ask for; EMULATED_SHARED_BYTES or less
  bool concurrent_managed_access;
  bool reaches_registered_memory;  // by its host address
  unsigned device_flags;
  unsigned unavailable_devices;   // a bit for each that another process holds exclusively
  unsigned devices_with_context;  // a bit for each on which a CUDA context has been created
  unsigned seed;                  // of the order of blocks and threads

  // If block_count is not 0, a grid runs only that many blocks along x, from first_block on.
  unsigned first_block, block_count;

  size_t count[EMULATED_KINDS];
  size_t fail_at[EMULATED_KINDS];  // the value of count at which one fails; 0 for none
  size_t live_allocations;
  size_t device_stalls;   // calls that wait for every stream, such as cudaFree
  int allocation_device;  // of the latest allocation

  // The latest launch.
  size_t blocks, threads, shared_bytes;
  cudaStream_t stream;
  int device;
} EmulatorState;

EmulatorState* emulator_state(void);

// The calling thread's NVTX ranges.
typedef struct {
  int open;
  const char* latest;
} EmulatedRanges;

EmulatedRanges* emulator_ranges(void);

// Ends a device fault, and restores all settings. Memory stays allocated.
void emulator_reset(void);

#ifdef __cplusplus
}
#endif
