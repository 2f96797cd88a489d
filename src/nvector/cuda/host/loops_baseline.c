#define GN_TARGET
#include "nvector/cuda/host/loop_bodies.h"

const GnHostLoops gn_baseline_loops = GN_LOOPS;
