// The Jacobian as a callback of SUNDIALS's solvers. The callback finds what it needs in the matrix,
// so it need not replace the solver's user data.
#include "sunmatrix/jacobian/jacobian.h"

// ---- Serving a solver

static bool is_attached(const GnAttachment* attachment, unsigned entry, const GnPoint* p) {
  const GnFunction* f = &attachment->function;
  if (attachment->entry != entry) return false;
  if (p->kind != GN_ODE) return p->kind == GN_DAE ? f->dae != NULL : f->system != NULL;
  return p->forward ? f->backward != NULL : f->ode != NULL;
}

// ARKODE's steppers without a mass matrix have no residual weights, and report an error if asked.
static bool ask_for_residual_weights(GnAttachment* attachment, N_Vector weights) {
  if (!attachment->get_residual_weights) return false;
  if (attachment->has_residual_weights)
    return attachment->get_residual_weights(attachment->solver, weights) == 0;
  const GnErrorState kept = gn_silence_errors(weights->sunctx);
  attachment->has_residual_weights =
      attachment->get_residual_weights(attachment->solver, weights) == 0;
  gn_restore_errors(weights->sunctx, kept);
  if (!attachment->has_residual_weights) attachment->get_residual_weights = NULL;
  return attachment->has_residual_weights;
}

// Completes the point with the solver's user data, weights and step. Returns false on a failure.
static bool ask_solver(GnAttachment* attachment, GnPoint* p) {
  void* solver = attachment->solver;
  void* user_data = p->function.user_data;
  p->function = attachment->function;
  p->function.user_data = user_data;
  p->constraints = attachment->constraints;
  // What SUNDIALS passes to a Jacobian function is stale after the user data has been set again.
  if (attachment->get_user_data && attachment->get_user_data(solver, &p->function.user_data) != 0)
    return false;
  if (p->kind == GN_SYSTEM) {
    p->weights = attachment->u_scale;
    return true;
  }
  p->weights = p->work[GN_INCREMENT];
  if (ask_for_residual_weights(attachment, p->work[GN_NEAR_F]))
    p->residual_weights = p->work[GN_NEAR_F];
  return attachment->get_weights(solver, p->weights) == 0 &&
         attachment->get_step(solver, &p->step) == 0;
}

int gn_serve_solver(unsigned entry, SUNMatrix J, GnPoint point) {
  point.name = "the block Jacobian";
  GnDense* dense = gn_check_dense(J, point.name);
  if (dense && dense->jacobian && is_attached(&dense->jacobian->attachment, entry, &point)) {
    point.matrix = dense;
    return gn_fill_jacobian(&point, ask_solver(&dense->jacobian->attachment, &point) ? 0 : -1);
  }
  if (dense)
    gn_report(
        J->sunctx, point.name, SUN_ERR_ARG_INCOMPATIBLE,
        "the solver's matrix is not the one that this Jacobian was turned on for, or has been "
        "given to another solver since. Turn the Jacobian on again for this solver");
  return gn_fill_jacobian(&point, -1);
}

// ---- Attaching

static bool check_vector(const char* function, const char* name, GnMatrix* matrix, N_Vector v) {
  GN_OPERANDS(operands, gn_buffer_operand("matrix", GN_READ, &matrix->buffer, &matrix->blocks),
              gn_vector_operand(name, GN_READ, v, gn_row_count(&matrix->blocks)));
  GnCall call;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  return gn_call_end(&call) == SUN_SUCCESS;
}

// A solver at the same address as the latest one keeps its entry point: either it is the same
// solver, or the earlier one has been freed.
static unsigned next_entry(const GnAttachment* latest, const void* solver) {
  // Matrices start at different entries, so that a solver with the wrong matrix is noticed too.
  static atomic_uint first_entries;
  if (!latest->solver) return atomic_fetch_add(&first_entries, 1) % GN_ENTRY_POINTS;
  return latest->solver == solver ? latest->entry : (latest->entry + 1) % GN_ENTRY_POINTS;
}

// Returns the functions to give to the solver, or NULL after reporting. `complete` says whether the
// caller gave all the functions that this kind of solver needs.
static const GnEntryPoint* attach(const char* function, SUNMatrix A, GnAttachment attachment,
                                  bool complete, N_Vector constraints) {
  GnDense* dense = gn_with_jacobian(function, A);
  if (!dense) return NULL;
  if (!attachment.solver || !complete) {
    gn_report(A->sunctx, function, SUN_ERR_ARG_CORRUPT, "the solver or a function is NULL");
    return NULL;
  }
  if (attachment.function.system &&
      !check_vector(function, "scale", &dense->matrix, attachment.u_scale))
    return NULL;
  if (constraints) {
    if (!check_vector(function, "vector of constraints", &dense->matrix, constraints)) return NULL;
    attachment.constraints = N_VClone_Cuda(gn_local_vector(constraints));
    if (!attachment.constraints) return NULL;
    N_VScale_Cuda(1, gn_local_vector(constraints), attachment.constraints);
  }
  GnJacobian* jacobian = dense->jacobian;
  attachment.entry = next_entry(&jacobian->attachment, attachment.solver);
  N_VDestroy(jacobian->attachment.constraints);
  jacobian->attachment = attachment;
  jacobian->known_good = (GnFunction){0};
  return gn_entry_point(attachment.entry);
}

int Gnomon_AttachToOdeSolver(void* solver, SUNMatrix A, GnomonOdeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                             GnomonGetUserDataFn get_user_data, GnomonGetWeightsFn get_weights,
                             GnomonGetWeightsFn get_residual_weights, GnomonGetStepFn get_step) {
  const GnAttachment attachment = {solver,      {.ode = f},           get_user_data,
                                   get_weights, get_residual_weights, .get_step = get_step};
  const GnEntryPoint* entry =
      attach(__func__, A, attachment, f && set_jacobian && get_weights && get_step, constraints);
  return entry && set_jacobian ? set_jacobian(solver, entry->ode) : -1;
}

int Gnomon_AttachToBackwardSolver(void* solver, int which, SUNMatrix A, GnomonBackwardFn f,
                                  N_Vector constraints,
                                  int (*set_jacobian)(void*, int, GnomonBackwardJacobianFn),
                                  void* (*get_backward_solver)(void*, int),
                                  GnomonGetWeightsFn get_weights, GnomonGetStepFn get_step) {
  // CVODES always passes a backward problem's present user data.
  const GnAttachment attachment = {
      solver && get_backward_solver ? get_backward_solver(solver, which) : NULL,
      {.backward = f},
      .get_weights = get_weights,
      .get_step = get_step};
  const GnEntryPoint* entry =
      attach(__func__, A, attachment, f && set_jacobian && get_weights && get_step, constraints);
  return entry && set_jacobian ? set_jacobian(solver, which, entry->backward) : -1;
}

int Gnomon_AttachToDaeSolver(void* solver, SUNMatrix A, GnomonDaeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                             GnomonGetUserDataFn get_user_data, GnomonGetWeightsFn get_weights,
                             GnomonGetStepFn get_step) {
  const GnAttachment attachment = {
      solver, {.dae = f}, get_user_data, get_weights, .get_step = get_step};
  const GnEntryPoint* entry =
      attach(__func__, A, attachment, f && set_jacobian && get_weights && get_step, constraints);
  return entry && set_jacobian ? set_jacobian(solver, entry->dae) : -1;
}

int Gnomon_AttachToSystemSolver(void* solver, SUNMatrix A, GnomonSystemFn f, N_Vector constraints,
                                N_Vector u_scale,
                                int (*set_jacobian)(void*, GnomonSystemJacobianFn),
                                GnomonGetUserDataFn get_user_data) {
  const GnAttachment attachment = {solver, {.system = f}, get_user_data, .u_scale = u_scale};
  const GnEntryPoint* entry = attach(__func__, A, attachment, f && set_jacobian, constraints);
  return entry && set_jacobian ? set_jacobian(solver, entry->system) : -1;
}

// ---- What the macros of release 0.1 call

int Gnomon_AttachOdeJacobian(void* solver, SUNMatrix A, GnomonOdeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                             GnomonGetWeightsFn get_weights, GnomonGetStepFn get_step) {
  return Gnomon_AttachToOdeSolver(solver, A, f, constraints, set_jacobian, NULL, get_weights, NULL,
                                  get_step);
}

int Gnomon_AttachDaeJacobian(void* solver, SUNMatrix A, GnomonDaeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                             GnomonGetWeightsFn get_weights, GnomonGetStepFn get_step) {
  return Gnomon_AttachToDaeSolver(solver, A, f, constraints, set_jacobian, NULL, get_weights,
                                  get_step);
}

int Gnomon_AttachSystemJacobian(void* solver, SUNMatrix A, GnomonSystemFn f, N_Vector constraints,
                                N_Vector u_scale,
                                int (*set_jacobian)(void*, GnomonSystemJacobianFn)) {
  return Gnomon_AttachToSystemSolver(solver, A, f, constraints, u_scale, set_jacobian, NULL);
}
