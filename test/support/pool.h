// The vectors that a call works on, and the check of a call against the oracle.
#pragma once

#include "support/calls.h"

// Elements in one tile of the default reduction, around which the interesting lengths lie.
#define TILE (16384 / sizeof(Real))

typedef enum {
  OWNED,
  MANAGED,
  WRAPPED,        // the test's own array, between guard cells
  UNALIGNED,      // the same, off the 16-byte grid
  ONE_UNALIGNED,  // one vector, chosen at random
  LAYOUTS
} Layout;

// Both policies of a vector. A block of 0 stands for the default.
typedef struct {
  const char* name;
  size_t stream_block, stream_grid;
  size_t reduce_block, reduce_grid;
  GnomonBlockAlgorithm block_algorithm;
  GnomonGridAlgorithm grid_algorithm;
} Policy;

enum { POLICIES = 12 };
extern const Policy policies[POLICIES];  // the default comes first

void set_policy(N_Vector v, const Policy* policy, cudaStream_t stream);

typedef enum {
  ORDINARY,    // see random_value
  WITH_ZEROS,  // and whole numbers from -2 to 2, as masks and constraints have
  WITH_SPECIALS,
  FLAVOURS
} Flavour;

typedef struct {
  size_t length, count;
  const Policy* policy;
  N_Vector vectors[ROLES * MAX_OPERANDS];  // one context
  N_Vector guarded[ROLES * MAX_OPERANDS];  // the whole array around each that is wrapped
} Pool;

Pool* new_pool(size_t count, size_t length, Layout layout, const Policy* policy);
// On the host backend, whatever this run uses.
Pool* new_host_pool(size_t count, size_t length);
void free_pool(Pool* pool);

void defer_pool(Pool* pool, bool deferred);
void fill_at_random(Pool* pool, Flavour flavour);
void copy_pool(const Pool* from, Pool* to);

void check_guards(const Pool* pool);

// Makes the call, and checks its results, every vector of the pool and the guard cells.
void check_against_oracle(const Call* call, Pool* pool);

// The same, but judges `other_results`, which the same call gave elsewhere under the pool's policy,
// as well. `results` receives the call's own, and needs room for one more.
void check_both_against_oracle(const Call* call, Pool* pool, const Real* other_results,
                               Real* results);

// Whether a policy promises the host backend's bits.
bool has_default_bits(const Policy* policy);

void check_same_values(const Pool* first, const Pool* second);

// Makes the call on two pools that hold the same values, and checks that all bits agree.
void check_same_bits(const Call* call, Pool* first, Pool* second);
