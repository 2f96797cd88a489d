#include "host/loops.h"

#if defined(__x86_64__)
#define GN_TARGET __attribute__((target("avx512f,avx512vl,avx512dq,fma")))
#include "host/loop_bodies.h"

const GnHostLoops gn_avx512_loops = GN_LOOPS;
#endif
