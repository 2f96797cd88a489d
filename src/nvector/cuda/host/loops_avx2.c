#include "nvector/cuda/host/loops.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define GN_STREAM_LINE(to, from)       \
  for (int half = 0; half < 2; half++) \
  _mm256_stream_si256((__m256i*)(to) + half, _mm256_load_si256((const __m256i*)(from) + half))
#define GN_TARGET __attribute__((target("avx2,fma")))
#include "nvector/cuda/host/loop_bodies.h"

const GnHostLoops gn_avx2_loops = GN_LOOPS;
#endif
