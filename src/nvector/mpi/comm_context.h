// A communicator context is what an MPI vector shares with its clones and their requests.
#pragma once

#include <gnomon/mpi_vector.h>
#include <stdatomic.h>

#include "common/report.h"

// The atomic members, and the costs under the lock in collective.c, are also used by any other
// thread that sends this context's pending collectives.
typedef struct {
  size_t references;
  SUNContext sunctx;
  int ranks;
  MPI_Comm communicator;          // for Gnomon's own collectives
  MPI_Comm callers_communicator;  // for N_VGetCommunicator, so that the two never interleave
  MPI_Datatype partial_type;
  MPI_Op merge;
  atomic_int sticky_error;  // the first failure on this rank, or received from another
  atomic_size_t pending;    // how many of its collectives are not complete
  void* cached_partials;    // see partial_cache.h

  uint64_t collectives;
  double seconds;
} GnCommContext;

bool gn_mpi_is_running(void);

// Collective. `context` must be zeroed, and may be copied afterwards. Reports a failure.
SUNErrCode gn_comm_open(GnCommContext* context, MPI_Comm communicator, SUNContext sunctx,
                        const char* function);
void gn_comm_close(GnCommContext* context);

// Reference counting, for a context on the heap.
GnCommContext* gn_comm_retain(GnCommContext* context);
void gn_comm_release(GnCommContext* context);

// Whether the two have the same ranks in the same order.
bool gn_comm_is_congruent(const GnCommContext* a, const GnCommContext* b);

static inline SUNErrCode gn_comm_error(GnCommContext* context) {
  return atomic_load(&context->sticky_error);
}

// Sets the sticky error, unless it is set or `code` is SUN_SUCCESS.
static inline void gn_comm_fail(GnCommContext* context, SUNErrCode code) {
  int none = SUN_SUCCESS;
  if (code != SUN_SUCCESS)
    (void)atomic_compare_exchange_strong(&context->sticky_error, &none, code);
}

// For a failure that this rank has reported to its handlers, and the others do not know of yet. It
// travels with the next reduction. The SUNContext's last error is cleared, because a solver that
// checks it would stop on this rank alone.
static inline void gn_comm_fail_locally(GnCommContext* context, SUNErrCode code) {
  if (code == SUN_SUCCESS) return;
  gn_comm_fail(context, code);
  gn_clear_last_error(context->sunctx);
}
