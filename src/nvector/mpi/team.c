#include "nvector/mpi/team.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void merge(void* lower_ranks, void* higher_ranks, int* count, MPI_Datatype* type) {
  (void)type;
  // MPI does not align its buffers for a type that it knows as bytes.
  for (size_t at = 0; at < (size_t)*count * sizeof(GnomonPartial); at += sizeof(GnomonPartial)) {
    GnomonPartial left;
    GnomonPartial right;
    memcpy(&left, (char*)lower_ranks + at, sizeof left);
    memcpy(&right, (char*)higher_ranks + at, sizeof right);
    right = Gnomon_MergePartials(left, right);
    memcpy((char*)higher_ranks + at, &right, sizeof right);
  }
}

static bool mpi_is_running(void) {
  int started = 0;
  int ended = 0;
  return MPI_Initialized(&started) == MPI_SUCCESS && MPI_Finalized(&ended) == MPI_SUCCESS &&
         started && !ended;
}

SUNErrCode gn_team_open(GnTeam* team, MPI_Comm communicator, SUNContext sunctx,
                        const char* function) {
  team->sunctx = sunctx;
  team->communicator = MPI_COMM_NULL;
  team->partial_type = MPI_DATATYPE_NULL;
  team->merge = MPI_OP_NULL;
  if (!mpi_is_running())
    return gn_report(sunctx, function, SUN_ERR_OP_FAIL, "MPI is not initialised, or has ended");
  if (communicator == MPI_COMM_NULL)
    return gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the communicator is MPI_COMM_NULL");

  // Declared not to commute, so that ordered sums go in the order of the ranks.
  if (MPI_Comm_dup(communicator, &team->communicator) == MPI_SUCCESS &&
      MPI_Comm_set_errhandler(team->communicator, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
      MPI_Type_contiguous((int)sizeof(GnomonPartial), MPI_BYTE, &team->partial_type) ==
          MPI_SUCCESS &&
      MPI_Type_commit(&team->partial_type) == MPI_SUCCESS &&
      MPI_Op_create(merge, 0, &team->merge) == MPI_SUCCESS)
    return SUN_SUCCESS;
  gn_team_close(team);
  return gn_report(sunctx, function, SUN_ERR_EXT_FAIL,
                   "MPI cannot set up the vector's communicator");
}

void gn_team_close(GnTeam* team) {
  free(team->notes);
  if (!mpi_is_running()) return;
  if (team->merge != MPI_OP_NULL) (void)MPI_Op_free(&team->merge);
  if (team->partial_type != MPI_DATATYPE_NULL) (void)MPI_Type_free(&team->partial_type);
  if (team->communicator != MPI_COMM_NULL) (void)MPI_Comm_free(&team->communicator);
}

GnTeam* gn_team_join(GnTeam* team) {
  team->members++;
  return team;
}

void gn_team_leave(GnTeam* team) {
  if (--team->members > 0) return;
  gn_team_close(team);
  free(team);
}

// ---- Messages

// Takes the outcome of an MPI call that began at `start`.
static bool succeeded(GnTeam* team, double start, int error) {
  team->seconds += MPI_Wtime() - start;
  if (error == MPI_SUCCESS) return true;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  (void)MPI_Error_string(error, text, &length);
  gn_team_fail(team,
               gn_report(team->sunctx, "MPI", SUN_ERR_EXT_FAIL, "a collective failed: %s", text));
  return false;
}

static void fail_all(GnMessage* message, SUNErrCode code) {
  for (int j = 0; j < message->count; j++) message->partials[j] = (GnomonPartial){.failure = code};
}

static void close_message(GnTeam* team, GnMessage* message, bool arrived) {
  if (!arrived) {
    gn_team_fail_locally(team, SUN_ERR_EXT_FAIL);
    fail_all(message, SUN_ERR_EXT_FAIL);
  }
  message->stage = GN_MESSAGE_DONE;
  GnMessage** link = &team->open;
  while (*link != message) link = &(*link)->next;
  *link = message->next;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request into a list
// False if the local part is not ready, and `wait` is false.
static bool send(GnTeam* team, GnMessage* message, bool wait) {
  sunbooleantype ready = SUNTRUE;
  if (message->local && !wait) (void)Gnomon_TestRequest(&message->local, &ready, NULL);
  if (!ready) return false;
  if (message->local)
    gn_team_fail_locally(team, Gnomon_WaitForPartials(&message->local, message->partials));
  if (team->failure != SUN_SUCCESS) fail_all(message, team->failure);

  team->collectives++;
  message->stage = GN_MESSAGE_SENT;
  const double start = MPI_Wtime();
  if (!succeeded(team, start,
                 MPI_Iallreduce(MPI_IN_PLACE, message->partials, message->count, team->partial_type,
                                team->merge, team->communicator, &message->sent)))
    close_message(team, message, false);
  return true;
}

// Sends the held messages in order, up to `last` or, if that is NULL, to the end.
static void send_held(GnTeam* team, const GnMessage* last, bool wait) {
  for (GnMessage *message = team->open, *next = NULL; message; message = next) {
    next = message == last ? NULL : message->next;
    if (message->stage == GN_MESSAGE_HELD && !send(team, message, wait)) return;
  }
}

static void receive(GnTeam* team, GnMessage* message, bool wait) {
  if (message->stage != GN_MESSAGE_SENT) return;
  int done = 1;
  const double start = MPI_Wtime();
  const bool fine = succeeded(team, start,
                              wait ? MPI_Wait(&message->sent, MPI_STATUS_IGNORE)
                                   : MPI_Test(&message->sent, &done, MPI_STATUS_IGNORE));
  if (done || !fine) close_message(team, message, fine);
}

void gn_team_post(GnTeam* team, GnMessage* message) {
  message->stage = GN_MESSAGE_HELD;
  message->next = NULL;
  GnMessage** link = &team->open;
  while (*link) link = &(*link)->next;
  *link = message;
}

void gn_team_advance(GnTeam* team) {
  send_held(team, NULL, false);
  for (GnMessage *message = team->open, *next = NULL; message; message = next) {
    next = message->next;
    receive(team, message, false);
  }
}

void gn_team_wait(GnTeam* team, GnMessage* message) {
  if (message->stage == GN_MESSAGE_HELD) send_held(team, message, true);
  receive(team, message, true);
}

void gn_team_send_all(GnTeam* team) { send_held(team, NULL, true); }

bool gn_team_add_up(GnTeam* team, int64_t* numbers, int count) {
  gn_team_send_all(team);
  team->collectives++;
  const double start = MPI_Wtime();
  return succeeded(
      team, start,
      MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM, team->communicator));
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
