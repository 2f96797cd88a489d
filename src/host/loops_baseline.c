#define GN_TARGET
#include "host/loop_bodies.h"

const GnHostLoops gn_baseline_loops = GN_LOOPS;
