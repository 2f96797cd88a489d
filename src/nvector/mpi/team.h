// What an MPI vector shares with its clones and their requests: the communicator and its messages.
#pragma once

#include <gnomon/mpi_vector.h>

#include "common/report.h"

typedef struct GnTeam GnTeam;

// One collective over partials. MPI matches collectives by their order, so a message whose local
// part is not ready holds back all later ones.
typedef struct GnMessage {
  int count;
  GnomonPartial* partials;
  GnomonRequest local;  // that fills the partials, or NULL once they are filled
  enum { GN_MESSAGE_HELD, GN_MESSAGE_SENT, GN_MESSAGE_DONE } stage;
  MPI_Request sent;
  struct GnMessage* next;
} GnMessage;

// A local dot product that may yet be summed over the ranks, with more than its rounded value.
typedef struct {
  const sunrealtype* place;
  GnomonPartial partial;
} GnNote;

struct GnTeam {
  size_t members;
  SUNContext sunctx;
  MPI_Comm communicator;
  MPI_Datatype partial_type;
  MPI_Op merge;
  SUNErrCode failure;  // the first on this rank, or that it has heard of
  GnMessage* open;     // oldest first

  GnNote* notes;
  size_t note_count;

  uint64_t collectives;
  double seconds;
};

// Collective. `team` must be zeroed, and may be copied afterwards. Reports a failure.
SUNErrCode gn_team_open(GnTeam* team, MPI_Comm communicator, SUNContext sunctx,
                        const char* function);
void gn_team_close(GnTeam* team);

// For a team on the heap.
GnTeam* gn_team_join(GnTeam* team);
void gn_team_leave(GnTeam* team);

static inline void gn_team_fail(GnTeam* team, SUNErrCode code) {
  if (team->failure == SUN_SUCCESS) team->failure = code;
}

// For a failure that this rank has reported to its handlers, and the others do not know of yet. It
// travels with the next reduction. The SUNContext's last error is cleared, because a solver that
// checks it would stop on this rank alone.
static inline void gn_team_fail_locally(GnTeam* team, SUNErrCode code) {
  if (code == SUN_SUCCESS) return;
  gn_team_fail(team, code);
  gn_clear_last_error(team->sunctx);
}

// Collective: adds up numbers over the ranks. False if MPI fails.
bool gn_team_add_up(GnTeam* team, int64_t* numbers, int count);

// The message must have its count, its partials and its local request, and stay until it is done.
void gn_team_post(GnTeam* team, GnMessage* message);

// Moves the open messages on as far as it can without waiting.
void gn_team_advance(GnTeam* team);

// Afterwards the partials are those of all ranks.
void gn_team_wait(GnTeam* team, GnMessage* message);

// Waits until every open message is sent, if not done.
void gn_team_send_all(GnTeam* team);
