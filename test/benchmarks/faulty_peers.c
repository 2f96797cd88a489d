// Peers that go wrong, linked into the benchmarks in place of the real ones.
#include <nvector/nvector_serial.h>
#include <unistd.h>

#include "block_peers.h"
#include "peers.h"

// ---- For operations

static bool refuse(const Arrays* arrays) {
  (void)arrays;
  return succeeded(13, "the peer");
}

static bool do_nothing(const Arrays* arrays) {
  (void)arrays;
  return true;
}

static bool hang(const Arrays* arrays) {
  (void)arrays;
  return pause() == 0;
}

// The last has no result to check, so it fails only once the race has begun.
const Peer* list_peers(const Options* options, size_t* count) {
  static const Peer peers[] = {{"refusing", "dot", 0, refuse},
                               {"idle", "dot", 0, do_nothing},
                               {"hanging", "min", 0, hang},
                               {"limit", NULL, 1, refuse}};
  (void)options;
  *count = COUNT_OF(peers);
  return peers;
}

// ---- For blocks. The setup fails at 3 rows, the solve at 10, and the solution is wrong at others.

static void* open_blocks(const Systems* systems) { return systems->values; }

static bool set_up_blocks(const Systems* systems, void* state) {
  (void)state;
  return systems->rows != 3;
}

static bool solve_blocks(const Systems* systems, void* state) {
  (void)state;
  return systems->rows != 10;
}

static void close_blocks(void* state) { (void)state; }

const BlockPeer* block_peer(void) {
  static const BlockPeer peer = {"faulty", open_blocks, set_up_blocks, solve_blocks, close_blocks};
  return &peer;
}

// ---- For solves: a serial vector that doubles the initial value

static void set_to_double(Real c, N_Vector z) { N_VConst_Serial(2 * c, z); }

N_Vector __real_N_VNew_Serial(sunindextype length, SUNContext context);
N_Vector __wrap_N_VNew_Serial(sunindextype length, SUNContext context);
N_Vector __wrap_N_VNew_Serial(sunindextype length, SUNContext context) {
  N_Vector v = __real_N_VNew_Serial(length, context);
  v->ops->nvconst = set_to_double;
  return v;
}
