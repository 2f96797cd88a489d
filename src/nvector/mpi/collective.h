// The collectives that this rank has begun and not completed, for all MPI vectors together.
//
// A collective is held until the GPU has finished its local reduction. MPI matches collectives by
// their order, so it holds back all later ones. Another rank may be waiting for any held
// collective, whichever vector it belongs to, so a rank sends them all before it blocks in MPI.
#pragma once

#include <sys/queue.h>

#include "nvector/mpi/comm_context.h"

// One MPI_Iallreduce over partials. The caller fills in the first four members.
typedef struct GnPendingCollective {
  GnCommContext* context;
  int count;
  GnomonPartial* partials;  // this rank's, and once it is complete those of all ranks
  GnomonRequest local;      // that fills the partials, or NULL once they are filled
  enum { GN_COLLECTIVE_HELD, GN_COLLECTIVE_SENT, GN_COLLECTIVE_COMPLETE } stage;
  MPI_Request sent;
  TAILQ_ENTRY(GnPendingCollective) link;
} GnPendingCollective;

// Waits for the local reduction alone. If it failed, so does the context.
void gn_collective_fill(GnPendingCollective* collective);

// Begins it. It must stay in place until it is complete.
void gn_collective_post(GnPendingCollective* collective);

// For one that has been posted. The first never waits, and returns whether it is complete.
bool gn_collective_test(GnPendingCollective* collective);
void gn_collective_wait(GnPendingCollective* collective);

// Posts it and waits for it.
void gn_collective_run(GnPendingCollective* collective);

// Sends and completes what it can without waiting. Its cost does not grow with the number pending.
void gn_advance_collectives(void);

// Waits until every held collective has been sent. They need not be complete.
void gn_send_held_collectives(void);

// Collective: adds up numbers over the ranks. Returns false, after reporting, if MPI fails.
bool gn_add_up(GnCommContext* context, int64_t* numbers, int count);

// Either output may be NULL.
void gn_read_costs(const GnCommContext* context, uint64_t* collectives, double* seconds);
