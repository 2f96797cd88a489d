#define _GNU_SOURCE  // for PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP
#include "nvector/mpi/collective.h"

#include <pthread.h>

// Both lists have the oldest first. Threads may use different MPI vectors at once, so a lock guards
// them. No thread blocks in MPI while it holds the lock.
TAILQ_HEAD(List, GnPendingCollective);
static struct List held = TAILQ_HEAD_INITIALIZER(held);
static struct List sent = TAILQ_HEAD_INITIALIZER(sent);

// A failure is reported under the lock, and the handler may use an MPI vector, or throw.
static pthread_mutex_t lists_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void unlock(const int* error) {
  if (*error == 0) (void)pthread_mutex_unlock(&lists_lock);
}

#define LOCK_FOR_THIS_SCOPE \
  __attribute__((unused)) const int lock_error GN_CLEANUP(unlock) = pthread_mutex_lock(&lists_lock)

// ---- Calls into MPI

// Not one of MPI's error codes, which are never negative.
enum { MPI_HAS_ENDED = -1 };

typedef struct {
  int error;
  double seconds;
} Outcome;

// Sets `outcome` from an MPI call, which is not made after MPI_Finalize.
#define CALL_MPI(outcome, call)                 \
  do {                                          \
    (outcome) = (Outcome){MPI_HAS_ENDED, 0};    \
    if (gn_mpi_is_running()) {                  \
      const double before = MPI_Wtime();        \
      (outcome).error = (call);                 \
      (outcome).seconds = MPI_Wtime() - before; \
    }                                           \
  } while (0)

// Adds the time to the context's, and reports a failure. Needs the lock.
static void account(GnCommContext* context, Outcome outcome) {
  context->seconds += outcome.seconds;
  if (outcome.error == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = "MPI_Finalize has been called";
  int length = 0;
  if (outcome.error != MPI_HAS_ENDED) (void)MPI_Error_string(outcome.error, text, &length);
  gn_comm_fail(context, SUN_ERR_EXT_FAIL);
  gn_comm_fail_locally(context, gn_report(context->sunctx, "MPI", SUN_ERR_EXT_FAIL,
                                          "a collective failed: %s", text));
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request into a list

// ---- One collective. These need the lock, but for gn_collective_fill.

static void fail_all(GnPendingCollective* collective, SUNErrCode code) {
  for (int j = 0; j < collective->count; j++)
    collective->partials[j] = (GnomonPartial){.failure = code};
}

void gn_collective_fill(GnPendingCollective* collective) {
  if (!collective->local) return;
  fail_all(collective, SUN_ERR_USER_FCN_FAIL);  // which stays only if the user's code throws
  gn_comm_fail_locally(collective->context,
                       Gnomon_WaitForPartials(&collective->local, collective->partials));
}

// For one that is in neither list.
static void complete(GnPendingCollective* collective, Outcome outcome) {
  if (outcome.error != MPI_SUCCESS) fail_all(collective, SUN_ERR_EXT_FAIL);
  collective->stage = GN_COLLECTIVE_COMPLETE;
  collective->context->pending--;
  account(collective->context, outcome);
}

// For one that is filled, and in neither list.
static void send(GnPendingCollective* collective) {
  GnCommContext* context = collective->context;
  if (gn_comm_error(context) != SUN_SUCCESS) fail_all(collective, gn_comm_error(context));
  context->collectives++;
  Outcome outcome;
  CALL_MPI(outcome, MPI_Iallreduce(MPI_IN_PLACE, collective->partials, collective->count,
                                   context->partial_type, context->merge, context->communicator,
                                   &collective->sent));
  if (outcome.error != MPI_SUCCESS) {
    complete(collective, outcome);
    return;
  }
  collective->stage = GN_COLLECTIVE_SENT;
  TAILQ_INSERT_TAIL(&sent, collective, link);
  account(context, outcome);
}

// For one that has been sent. Returns whether it is now complete.
static bool test(GnPendingCollective* collective) {
  int done = 0;
  Outcome outcome;
  CALL_MPI(outcome, MPI_Test(&collective->sent, &done, MPI_STATUS_IGNORE));
  if (!done && outcome.error == MPI_SUCCESS) {
    account(collective->context, outcome);
    return false;
  }
  TAILQ_REMOVE(&sent, collective, link);
  complete(collective, outcome);
  return true;
}

// ---- The lists

static void send_held(bool wait) {
  while (!TAILQ_EMPTY(&held)) {
    GnPendingCollective* oldest = TAILQ_FIRST(&held);
    if (!oldest->local) {
      TAILQ_REMOVE(&held, oldest, link);
      send(oldest);
      continue;
    }
    sunbooleantype ready = SUNTRUE;
    if (!wait) (void)Gnomon_TestRequest(&oldest->local, &ready, NULL);
    if (!ready) return;
    gn_collective_fill(oldest);
  }
}

void gn_send_held_collectives(void) {
  LOCK_FOR_THIS_SCOPE;
  send_held(true);
}

// One test lets MPI make progress on all its collectives, so only the oldest are tested.
void gn_advance_collectives(void) {
  LOCK_FOR_THIS_SCOPE;
  send_held(false);
  while (!TAILQ_EMPTY(&sent) && test(TAILQ_FIRST(&sent))) continue;
}

void gn_collective_post(GnPendingCollective* collective) {
  LOCK_FOR_THIS_SCOPE;
  collective->context->pending++;
  collective->stage = GN_COLLECTIVE_HELD;
  TAILQ_INSERT_TAIL(&held, collective, link);
}

bool gn_collective_test(GnPendingCollective* collective) {
  LOCK_FOR_THIS_SCOPE;
  send_held(false);
  return collective->stage == GN_COLLECTIVE_SENT ? test(collective)
                                                 : collective->stage == GN_COLLECTIVE_COMPLETE;
}

// Sends all that are held, and then this one if it has not been posted. Returns whether it is still
// to be awaited, in which case it is in neither list, and no other thread will touch it.
static bool claim(GnPendingCollective* collective, bool posted) {
  LOCK_FOR_THIS_SCOPE;
  send_held(true);
  if (!posted) {
    collective->context->pending++;
    send(collective);
  }
  if (collective->stage != GN_COLLECTIVE_SENT) return false;
  TAILQ_REMOVE(&sent, collective, link);
  return true;
}

static void await(GnPendingCollective* collective) {
  Outcome outcome;
  CALL_MPI(outcome, MPI_Wait(&collective->sent, MPI_STATUS_IGNORE));
  LOCK_FOR_THIS_SCOPE;
  complete(collective, outcome);
}

void gn_collective_wait(GnPendingCollective* collective) {
  if (claim(collective, true)) await(collective);
}

// It is never held, so an exception cannot leave a list pointing into the caller's stack.
void gn_collective_run(GnPendingCollective* collective) {
  gn_collective_fill(collective);
  if (claim(collective, false)) await(collective);
}

bool gn_add_up(GnCommContext* context, int64_t* numbers, int count) {
  gn_send_held_collectives();
  Outcome outcome;
  CALL_MPI(outcome, MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM,
                                  context->communicator));
  LOCK_FOR_THIS_SCOPE;
  context->collectives++;
  account(context, outcome);
  return outcome.error == MPI_SUCCESS;
}

void gn_read_costs(const GnCommContext* context, uint64_t* collectives, double* seconds) {
  LOCK_FOR_THIS_SCOPE;
  if (collectives) *collectives = context->collectives;
  if (seconds) *seconds = context->seconds;
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
