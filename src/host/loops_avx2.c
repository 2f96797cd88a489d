#include "host/loops.h"

#if defined(__x86_64__)
#define GN_TARGET __attribute__((target("avx2,fma")))
#include "host/loop_bodies.h"

const GnHostLoops gn_avx2_loops = GN_LOOPS;
#endif
