// Shares a matrix's blocks among the threads of the host backend.
#pragma once

#include <stdatomic.h>

#include "nvector/cuda/host/loops.h"
#include "sunmatrix/blocks.h"

// Works on blocks `first` to `end` - 1.
typedef void GnBlockRange(const void* work, size_t first, size_t end);

// Calls `range` on parts of the matrix that together cover it.
void gn_share_blocks(const GnBlocks* blocks, GnBlockRange* range, const void* work);

// For a search among the threads: lowers *least to `index`, if that is less.
static inline void gn_note_index(atomic_size_t* least, size_t index) {
  size_t seen = atomic_load(least);
  while (index < seen && !atomic_compare_exchange_weak(least, &seen, index)) continue;
}

// Defines `GnBlockRange* name(void)`, which gives the inline function `range` as compiled for this
// CPU. Without that, each fused multiply-add on an x86 would be a call into the C library.
#if defined(__x86_64__)
#define GN_DEFINE_BLOCK_RANGE(name, range)                                                    \
  static void name##_baseline(const void* work, size_t first, size_t end) {                   \
    range(work, first, end);                                                                  \
  }                                                                                           \
  __attribute__((target("avx2,fma"))) static void name##_avx2(const void* work, size_t first, \
                                                              size_t end) {                   \
    range(work, first, end);                                                                  \
  }                                                                                           \
  static GnBlockRange* name(void) { return gn_has_avx2() ? name##_avx2 : name##_baseline; }
#else
#define GN_DEFINE_BLOCK_RANGE(name, range) \
  static GnBlockRange* name(void) { return range; }
#endif
