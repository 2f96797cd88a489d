// The MPI vector's life cycle and properties. Making a vector succeeds on all ranks or on none.
#include "nvector/mpi/vector.h"

#include <stdlib.h>

#include "common/empty_object.h"
#include "nvector/cuda/each_operand.h"
#include "nvector/cuda/vector.h"
#include "nvector/mpi/allreduce.h"

GnCommContext* gn_comm_context_of(N_Vector v, const char* function) {
  if (gn_is_wrapper(v)) return gn_distributed(v)->context;
  gn_report(v ? v->sunctx : NULL, function, v ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
            "the vector is %s", v ? "not an MPI vector" : "NULL");
  return NULL;
}

GnStatus gn_unwrap(N_Vector* v, N_Vector first) {
  if (!gn_is_wrapper(*v)) return gn_failure(SUN_ERR_ARG_WRONGTYPE, "is not an MPI vector");
  if (first && !gn_comm_is_congruent(gn_distributed(first)->context, gn_distributed(*v)->context))
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different communicator");
  *v = gn_local_of(*v);
  return gn_ok();
}

static const GnWrapperOps wrapper_ops = {gn_unwrap, gn_allreduce_partial};

typedef struct {
  GnCommContext* first;
  SUNErrCode error;  // the call's own, or else the first of its operands' sticky errors
  bool reported;     // it is the call's own
} Outcome;

static bool find_error(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  Outcome* outcome = state;
  if (!gn_is_wrapper(v)) return true;
  if (!outcome->first) outcome->first = gn_distributed(v)->context;
  if (outcome->error == SUN_SUCCESS) outcome->error = gn_comm_error(gn_distributed(v)->context);
  return true;
}

static bool pass_error_on(void* state, N_Vector v, GnRole role, size_t step) {
  (void)step;
  const Outcome* outcome = state;
  if (outcome->reported && v) gn_clear_last_error(v->sunctx);  // see gn_comm_fail_locally
  if (role == GN_OUTPUT && gn_is_wrapper(v))
    gn_comm_fail(gn_distributed(v)->context, outcome->error);
  return true;
}

GnCommContext* gn_record_outcome(const GnOperands* operands, SUNErrCode code, bool is_reduction) {
  Outcome outcome = {NULL, code, code != SUN_SUCCESS};
  (void)gn_for_each_operand(operands, find_error, &outcome);
  if (!outcome.first || outcome.error == SUN_SUCCESS) return outcome.first;
  (void)gn_for_each_operand(operands, pass_error_on, &outcome);
  if (outcome.reported || is_reduction) gn_comm_fail(outcome.first, outcome.error);
  return outcome.first;
}

// Collective: whether every rank has `succeeded`. It also adds up *length.
static bool all_succeeded(GnCommContext* context, const char* function, bool succeeded,
                          sunindextype* length) {
  int64_t sums[] = {!succeeded, *length};
  if (!gn_add_up(context, sums, 2)) return false;
  *length = (sunindextype)sums[1];
  if (sums[0] > 0)
    gn_report(context->sunctx, function, SUN_ERR_OP_FAIL,
              "the local vector is missing or could not be made on %lld of the ranks",
              (long long)sums[0]);
  else if (*length != sums[1])
    gn_report(context->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "the length on all ranks, %lld, does not fit in sunindextype", (long long)sums[1]);
  return succeeded && sums[0] == 0 && *length == sums[1];
}

static void free_empty_vector(N_Vector v) {
  if (!v) return;
  free(v->content);
  free(v->ops);
  free(v);
}

static void destroy(N_Vector v) {
  if (v && v->content) {
    GnDistributed* distributed = gn_distributed(v);
    gn_send_held_collectives();  // this may be the last call that other ranks can count on
    if (distributed->owns_local) N_VDestroy_Cuda(distributed->wrapper.local);
    gn_comm_release(distributed->context);
  }
  free_empty_vector(v);
}

static N_Vector clone_with(N_Vector w, const char* function, N_Vector (*clone_local)(N_Vector)) {
  GnCommContext* context = gn_comm_context_of(w, function);
  if (!context) return NULL;
  N_Vector local = clone_local(gn_local_of(w));
  N_Vector v = local ? gn_new_empty_vector(function, sizeof(GnDistributed), w->sunctx) : NULL;
  sunindextype length = N_VGetLength_Cuda(gn_local_of(w));
  if (!all_succeeded(context, function, v != NULL, &length) || !v) {
    N_VDestroy_Cuda(local);
    free_empty_vector(v);
    return NULL;
  }
  *v->ops = *w->ops;
  *gn_distributed(v) =
      (GnDistributed){{local, &wrapper_ops}, gn_comm_retain(context), true, length};
  // As for a local clone: SUNDIALS would take a pending error for this call's.
  if (gn_comm_error(context) != SUN_SUCCESS) gn_clear_last_error(w->sunctx);
  return v;
}

static N_Vector clone(N_Vector w) { return clone_with(w, "N_VClone", N_VClone_Cuda); }
static N_Vector clone_empty(N_Vector w) {
  return clone_with(w, "N_VCloneEmpty", N_VCloneEmpty_Cuda);
}

static sunindextype length_of(N_Vector v) { return gn_distributed(v)->length; }

#if GNOMON_SUNDIALS_HAS_SPACE
static void space(N_Vector v, sunindextype* reals, sunindextype* integers) {
  *reals = length_of(v);
  *integers = 2 * (sunindextype)gn_distributed(v)->context->ranks;
}
#endif

#if !GNOMON_SUNDIALS_HAS_COMMUNICATOR_TYPE
static void* communicator_of(N_Vector v) {
  return &gn_distributed(v)->context->callers_communicator;
}
#elif SUNDIALS_MPI_ENABLED
static SUNComm communicator_of(N_Vector v) {
  return gn_distributed(v)->context->callers_communicator;
}
#else
#define communicator_of NULL  // this SUNDIALS has no type that could hold one
#endif

static void fill_op_table(N_Vector_Ops ops) {
  ops->nvgetvectorid = gn_wrapper_id;
  ops->nvclone = clone;
  ops->nvcloneempty = clone_empty;
  ops->nvdestroy = destroy;
  ops->nvgetlength = length_of;
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->nvspace = space;
#endif
  ops->nvgetcommunicator = communicator_of;
  gn_fill_local_ops(ops);
  gn_fill_reductions(ops);
}

N_Vector Gnomon_NewMPIVector(MPI_Comm communicator, N_Vector local, SUNContext sunctx) {
  gn_send_held_collectives();
  GnCommContext opened = {0};
  if (gn_comm_open(&opened, communicator, sunctx, __func__) != SUN_SUCCESS) return NULL;
  const bool is_gnomons = gn_is_vector(local);
  if (gn_is_wrapper(local))
    gn_report(sunctx, __func__, SUN_ERR_ARG_WRONGTYPE,
              "the local vector is an MPI vector already: pass Gnomon_GetLocalVector of it");
  else if (!is_gnomons)
    gn_report(sunctx, __func__, local ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
              "the local vector is %s", local ? "not a CUDA vector" : "NULL");
  GnCommContext* context = malloc(sizeof *context);
  if (!context) gn_report(sunctx, __func__, SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
  N_Vector v = is_gnomons && context && gn_check_sunctx(sunctx, __func__)
                   ? gn_new_empty_vector(__func__, sizeof(GnDistributed), sunctx)
                   : NULL;
  sunindextype length = v ? N_VGetLength_Cuda(local) : 0;
  if (!all_succeeded(&opened, __func__, v != NULL, &length) || !v) {
    gn_comm_close(&opened);
    free(context);
    free_empty_vector(v);
    return NULL;
  }
  *context = opened;
  *gn_distributed(v) =
      (GnDistributed){{local, &wrapper_ops}, gn_comm_retain(context), false, length};
  fill_op_table(v->ops);
  return v;
}

N_Vector Gnomon_GetLocalVector(N_Vector v) { return gn_local_of(v); }

SUNErrCode Gnomon_GetMPICost(N_Vector v, uint64_t* collectives, double* seconds) {
  const GnCommContext* context = gn_comm_context_of(v, __func__);
  if (!context) return SUN_ERR_ARG_WRONGTYPE;
  gn_read_costs(context, collectives, seconds);
  return SUN_SUCCESS;
}

SUNErrCode Gnomon_GetMPIFailure(N_Vector v) {
  GnCommContext* context = gn_comm_context_of(v, __func__);
  if (!context) return SUN_ERR_ARG_WRONGTYPE;
  gn_comm_fail(context, Gnomon_GetFailure(gn_local_of(v)));
  GN_ALLREDUCE(allreduce);
  const SUNErrCode code = gn_allreduce_open(&allreduce, __func__, context, 1);
  if (code != SUN_SUCCESS) return code;
  allreduce.collective.partials[0] = Gnomon_MakeSumPartial(0, GNOMON_SUMS_ORDERED);
  return gn_allreduce_now(&allreduce, __func__, NULL);
}

SUNErrCode Gnomon_ClearMPIFailure(N_Vector v) {
  GnCommContext* context = gn_comm_context_of(v, __func__);
  if (!context) return SUN_ERR_ARG_WRONGTYPE;
  gn_send_held_collectives();  // earlier requests still carry the failure
  const SUNErrCode code = Gnomon_ClearFailure(gn_local_of(v));
  atomic_store(&context->sticky_error, code);
  return code;
}
