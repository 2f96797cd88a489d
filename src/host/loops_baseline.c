#define GN_TARGET
#include "host/loop_bodies.h"

const GnHostLoops gn_baseline_loops = {map, reduce_block, join_blocks};
