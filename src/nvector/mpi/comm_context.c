#include "nvector/mpi/comm_context.h"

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

SUNErrCode gn_comm_open(GnCommContext* context, MPI_Comm communicator, SUNContext sunctx,
                        const char* function) {
  context->sunctx = sunctx;
  context->communicator = MPI_COMM_NULL;
  context->partial_type = MPI_DATATYPE_NULL;
  context->merge = MPI_OP_NULL;
  if (!mpi_is_running())
    return gn_report(sunctx, function, SUN_ERR_OP_FAIL, "MPI is not initialised, or has ended");
  if (communicator == MPI_COMM_NULL)
    return gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the communicator is MPI_COMM_NULL");

  // Declared not to commute, so that ordered sums go in the order of the ranks.
  if (MPI_Comm_dup(communicator, &context->communicator) == MPI_SUCCESS &&
      MPI_Comm_set_errhandler(context->communicator, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
      MPI_Type_contiguous((int)sizeof(GnomonPartial), MPI_BYTE, &context->partial_type) ==
          MPI_SUCCESS &&
      MPI_Type_commit(&context->partial_type) == MPI_SUCCESS &&
      MPI_Op_create(merge, 0, &context->merge) == MPI_SUCCESS)
    return SUN_SUCCESS;
  gn_comm_close(context);
  return gn_report(sunctx, function, SUN_ERR_EXT_FAIL,
                   "MPI cannot set up the vector's communicator");
}

void gn_comm_close(GnCommContext* context) {
  free(context->cache);
  if (!mpi_is_running()) return;
  if (context->merge != MPI_OP_NULL) (void)MPI_Op_free(&context->merge);
  if (context->partial_type != MPI_DATATYPE_NULL) (void)MPI_Type_free(&context->partial_type);
  if (context->communicator != MPI_COMM_NULL) (void)MPI_Comm_free(&context->communicator);
}

GnCommContext* gn_comm_retain(GnCommContext* context) {
  context->references++;
  return context;
}

void gn_comm_release(GnCommContext* context) {
  if (--context->references > 0) return;
  gn_comm_close(context);
  free(context);
}

// ---- Collectives

// Takes the outcome of an MPI call that began at `start`.
static bool succeeded(GnCommContext* context, double start, int error) {
  context->seconds += MPI_Wtime() - start;
  if (error == MPI_SUCCESS) return true;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  (void)MPI_Error_string(error, text, &length);
  gn_comm_fail(context, gn_report(context->sunctx, "MPI", SUN_ERR_EXT_FAIL,
                                  "a collective failed: %s", text));
  return false;
}

static void fail_all(GnPendingCollective* collective, SUNErrCode code) {
  for (int j = 0; j < collective->count; j++)
    collective->partials[j] = (GnomonPartial){.failure = code};
}

static void complete_collective(GnCommContext* context, GnPendingCollective* collective,
                                bool arrived) {
  if (!arrived) {
    gn_comm_fail_locally(context, SUN_ERR_EXT_FAIL);
    fail_all(collective, SUN_ERR_EXT_FAIL);
  }
  collective->stage = GN_COLLECTIVE_DONE;
  GnPendingCollective** link = &context->open;
  while (*link != collective) link = &(*link)->next;
  *link = collective->next;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request into a list
// False if the local part is not ready, and `wait` is false.
static bool send(GnCommContext* context, GnPendingCollective* collective, bool wait) {
  sunbooleantype ready = SUNTRUE;
  if (collective->local && !wait) (void)Gnomon_TestRequest(&collective->local, &ready, NULL);
  if (!ready) return false;
  if (collective->local)
    gn_comm_fail_locally(context, Gnomon_WaitForPartials(&collective->local, collective->partials));
  if (context->sticky_error != SUN_SUCCESS) fail_all(collective, context->sticky_error);

  context->collectives++;
  collective->stage = GN_COLLECTIVE_SENT;
  const double start = MPI_Wtime();
  if (!succeeded(context, start,
                 MPI_Iallreduce(MPI_IN_PLACE, collective->partials, collective->count,
                                context->partial_type, context->merge, context->communicator,
                                &collective->sent)))
    complete_collective(context, collective, false);
  return true;
}

// Sends the held collectives in order, up to `last` or, if that is NULL, to the end.
static void send_held(GnCommContext* context, const GnPendingCollective* last, bool wait) {
  for (GnPendingCollective *collective = context->open, *next = NULL; collective;
       collective = next) {
    next = collective == last ? NULL : collective->next;
    if (collective->stage == GN_COLLECTIVE_HELD && !send(context, collective, wait)) return;
  }
}

static void receive(GnCommContext* context, GnPendingCollective* collective, bool wait) {
  if (collective->stage != GN_COLLECTIVE_SENT) return;
  int done = 1;
  const double start = MPI_Wtime();
  const bool fine = succeeded(context, start,
                              wait ? MPI_Wait(&collective->sent, MPI_STATUS_IGNORE)
                                   : MPI_Test(&collective->sent, &done, MPI_STATUS_IGNORE));
  if (done || !fine) complete_collective(context, collective, fine);
}

void gn_comm_post(GnCommContext* context, GnPendingCollective* collective) {
  collective->stage = GN_COLLECTIVE_HELD;
  collective->next = NULL;
  GnPendingCollective** link = &context->open;
  while (*link) link = &(*link)->next;
  *link = collective;
}

void gn_comm_advance(GnCommContext* context) {
  send_held(context, NULL, false);
  for (GnPendingCollective *collective = context->open, *next = NULL; collective;
       collective = next) {
    next = collective->next;
    receive(context, collective, false);
  }
}

void gn_comm_wait(GnCommContext* context, GnPendingCollective* collective) {
  if (collective->stage == GN_COLLECTIVE_HELD) send_held(context, collective, true);
  receive(context, collective, true);
}

void gn_comm_send_all(GnCommContext* context) { send_held(context, NULL, true); }

bool gn_comm_add_up(GnCommContext* context, int64_t* numbers, int count) {
  gn_comm_send_all(context);
  context->collectives++;
  const double start = MPI_Wtime();
  return succeeded(
      context, start,
      MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM, context->communicator));
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
