// MPI vectors for the suites that run on four ranks.
#pragma once

#include <gnomon/mpi_vector.h>

#include "support/pool.h"
#include "support/ranks.h"

enum { RANKS = 4, N = 150, VECTORS = 5 };

// Rank r has the elements from cut[r] to cut[r + 1].
typedef struct {
  int ranks;
  size_t cut[RANKS + 1];
} Partition;

extern const Partition partitions[5];

// Counted where MPI sees them, through its profiling interface.
extern int collectives;

// Every rank draws the same random data, so each can hold the whole problem in an ordinary vector
// beside its local one.
typedef struct {
  int rank;
  size_t first, length;
  N_Vector local, root;
  N_Vector v[VECTORS];  // clones
  Pool* whole;
} Distributed;

// False on a rank that the partition leaves out.
bool distribute(Distributed* s, const Partition* partition, GnomonSums sums, bool deferred);
void destroy_distributed(Distributed* s);

// Checks that v holds this rank's part of `whole`, bit for bit.
void check_local(const Distributed* s, N_Vector v, const Real* whole);

// Sets up the part of the decay problem that begins at element `first`.
void start_local_decay(N_Vector y, N_Vector minus_k, size_t first);

// An MPI vector that is no clone of another, with `value` in every element.
typedef struct {
  N_Vector local, v;
} Separate;

Separate new_separate(MPI_Comm communicator, sunindextype length, Real value);
void free_separate(Separate s);
