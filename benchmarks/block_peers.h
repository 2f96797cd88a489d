// Other ways to factor and solve a batch of dense blocks.
#pragma once

#include "machine.h"

// All arrays are in the processor's memory. Blocks are stored by columns, one after another.
typedef struct {
  size_t count, rows;
  Real* values;
  Real* x;  // the right-hand sides, and then the solutions
} Systems;

typedef struct {
  const char* name;
  // Returns what the other functions need, or NULL if the peer cannot run here.
  void* (*open)(const Systems* systems);
  // These two return false if they failed.
  bool (*set_up)(const Systems* systems, void* state);
  bool (*solve)(const Systems* systems, void* state);
  void (*close)(void* state);
} BlockPeer;

// cuBLAS's getrfBatched and getrsBatched on a GPU. On the CPU, a parallel loop of SUNDIALS's own
// SUNDlsMat_denseGETRF and GETRS.
const BlockPeer* block_peer(void);
