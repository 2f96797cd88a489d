// A communicator context is what an MPI vector shares with its clones and their requests: the
// communicator, its pending collectives and the sticky error.
#pragma once

#include <gnomon/mpi_vector.h>

#include "common/report.h"

typedef struct GnCommContext GnCommContext;

// One MPI_Iallreduce over partials. MPI matches collectives by their order, so one whose local
// reduction has not finished is held, and holds back all later ones.
typedef struct GnPendingCollective {
  int count;
  GnomonPartial* partials;
  GnomonRequest local;  // that fills the partials, or NULL once they are filled
  enum { GN_COLLECTIVE_HELD, GN_COLLECTIVE_SENT, GN_COLLECTIVE_DONE } stage;
  MPI_Request sent;
  struct GnPendingCollective* next;
} GnPendingCollective;

// The unrounded result of a local dot product, kept in case the caller has it summed over the
// ranks.
typedef struct {
  const sunrealtype* address;
  GnomonPartial partial;
} GnCachedPartial;

struct GnCommContext {
  size_t references;
  SUNContext sunctx;
  MPI_Comm communicator;
  MPI_Datatype partial_type;
  MPI_Op merge;
  SUNErrCode sticky_error;    // the first failure on this rank, or received from another
  GnPendingCollective* open;  // oldest first

  GnCachedPartial* cache;
  size_t cache_size;

  uint64_t collectives;
  double seconds;
};

// Collective. `context` must be zeroed, and may be copied afterwards. Reports a failure.
SUNErrCode gn_comm_open(GnCommContext* context, MPI_Comm communicator, SUNContext sunctx,
                        const char* function);
void gn_comm_close(GnCommContext* context);

// Reference counting, for a context on the heap.
GnCommContext* gn_comm_retain(GnCommContext* context);
void gn_comm_release(GnCommContext* context);

static inline void gn_comm_fail(GnCommContext* context, SUNErrCode code) {
  if (context->sticky_error == SUN_SUCCESS) context->sticky_error = code;
}

// For a failure that this rank has reported to its handlers, and the others do not know of yet. It
// travels with the next reduction. The SUNContext's last error is cleared, because a solver that
// checks it would stop on this rank alone.
static inline void gn_comm_fail_locally(GnCommContext* context, SUNErrCode code) {
  if (code == SUN_SUCCESS) return;
  gn_comm_fail(context, code);
  gn_clear_last_error(context->sunctx);
}

// Collective: adds up numbers over the ranks. False if MPI fails.
bool gn_comm_add_up(GnCommContext* context, int64_t* numbers, int count);

// Appends a collective to the pending ones. It must have its count, its partials and its local
// request, and must stay in place until it is done.
void gn_comm_post(GnCommContext* context, GnPendingCollective* collective);

// Sends and completes as many pending collectives as it can without waiting.
void gn_comm_advance(GnCommContext* context);

// Afterwards the partials are those of all ranks.
void gn_comm_wait(GnCommContext* context, GnPendingCollective* collective);

// Waits until every pending collective has been sent. They need not be complete.
void gn_comm_send_all(GnCommContext* context);
