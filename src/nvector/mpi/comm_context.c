#include "nvector/mpi/comm_context.h"

#include <stdlib.h>
#include <string.h>

#include "nvector/mpi/partial_cache.h"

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

bool gn_mpi_is_running(void) {
  int started = 0;
  int ended = 0;
  return MPI_Initialized(&started) == MPI_SUCCESS && MPI_Finalized(&ended) == MPI_SUCCESS &&
         started && !ended;
}

SUNErrCode gn_comm_open(GnCommContext* context, MPI_Comm communicator, SUNContext sunctx,
                        const char* function) {
  context->sunctx = sunctx;
  context->communicator = context->callers_communicator = MPI_COMM_NULL;
  context->partial_type = MPI_DATATYPE_NULL;
  context->merge = MPI_OP_NULL;
  if (!gn_mpi_is_running())
    return gn_report(sunctx, function, SUN_ERR_OP_FAIL, "MPI is not initialised, or has ended");
  if (communicator == MPI_COMM_NULL)
    return gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the communicator is MPI_COMM_NULL");

  // Declared not to commute, so that ordered sums go in the order of the ranks.
  if (MPI_Comm_size(communicator, &context->ranks) == MPI_SUCCESS &&
      MPI_Comm_dup(communicator, &context->callers_communicator) == MPI_SUCCESS &&
      MPI_Comm_dup(communicator, &context->communicator) == MPI_SUCCESS &&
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
  gn_cache_clear(&context->cached_partials);
  if (!gn_mpi_is_running()) return;
  if (context->merge != MPI_OP_NULL) (void)MPI_Op_free(&context->merge);
  if (context->partial_type != MPI_DATATYPE_NULL) (void)MPI_Type_free(&context->partial_type);
  if (context->communicator != MPI_COMM_NULL) (void)MPI_Comm_free(&context->communicator);
  if (context->callers_communicator != MPI_COMM_NULL)
    (void)MPI_Comm_free(&context->callers_communicator);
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

bool gn_comm_is_congruent(const GnCommContext* a, const GnCommContext* b) {
  int relation = MPI_IDENT;
  if (a != b && gn_mpi_is_running())
    (void)MPI_Comm_compare(a->communicator, b->communicator, &relation);
  return relation == MPI_IDENT || relation == MPI_CONGRUENT;
}
