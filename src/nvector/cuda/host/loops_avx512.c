#include "nvector/cuda/host/loops.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define GN_STREAM_LINE(to, from) _mm512_stream_si512((void*)(to), _mm512_load_si512(from))
#define GN_TARGET __attribute__((target("avx512f,avx512vl,avx512dq,fma")))
#include "nvector/cuda/host/loop_bodies.h"

const GnHostLoops gn_avx512_loops = GN_LOOPS;
#endif
