// Filling a matrix with difference quotients, and the public functions that do only that.
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "sunmatrix/jacobian/jacobian.h"

// ---- What the matrix keeps

static void destroy_work_vectors(GnJacobian* jacobian) {
  for (size_t k = 0; k < GN_WORK_VECTORS; k++) {
    N_VDestroy(jacobian->work[k]);
    jacobian->work[k] = NULL;
  }
}

static void free_jacobian(GnJacobian* jacobian) {
  destroy_work_vectors(jacobian);
  N_VDestroy(jacobian->attachment.constraints);
  free(jacobian);
}

GnDense* gn_with_jacobian(const char* function, SUNMatrix A) {
  GnDense* dense = gn_check_dense(A, function);
  if (!dense || dense->jacobian) return dense;
  if (dense->matrix.blocks.rows != dense->matrix.blocks.columns) {
    gn_report(A->sunctx, function, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square");
    return NULL;
  }
  dense->jacobian = malloc(sizeof *dense->jacobian);
  if (!dense->jacobian) {
    gn_report(A->sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the Jacobian");
    return NULL;
  }
  *dense->jacobian = (GnJacobian){SUN_UNIT_ROUNDOFF, .tests_interaction = true};
  dense->free_jacobian = free_jacobian;
  return dense;
}

// ---- The outcome so far

// The worst flag so far.
typedef struct {
  int flag;
  // A clone is collective, and the user's function may be. So all ranks make the same calls,
  // whatever has failed.
  N_Vector distributed;
} Progress;

static bool goes_on(const Progress* progress) {
  return progress->flag == 0 || progress->distributed;
}

static void note(Progress* progress, int flag) {
  if (progress->flag == 0 || (progress->flag > 0 && flag < 0)) progress->flag = flag;
}

// ---- The work vectors

// A matrix may later be used with a different y, and the user's function expects clones of that y.
static bool is_clone_of(N_Vector v, N_Vector y) {
  return v->ops->nvclone == y->ops->nvclone &&
         gn_context(gn_local_vector(v)) == gn_context(gn_local_vector(y));
}

static bool move_to_stream_of(N_Vector v, N_Vector y) {
  cudaStream_t own = NULL;
  cudaStream_t wanted = NULL;
  if (!gn_failed(gn_vector_stream(v, &own)) && !gn_failed(gn_vector_stream(y, &wanted)) &&
      own == wanted && gn_private(v)->use.stream_id == gn_private(y)->use.stream_id)
    return true;
  return N_VSetKernelExecPolicy_Cuda(v, gn_content(y)->stream_exec_policy,
                                     gn_content(y)->reduce_exec_policy) == SUN_SUCCESS;
}

// Completes p->work with the matrix's clones, and makes any that are missing. Returns false if a
// clone fails.
static bool find_work_vectors(GnPoint* p, Progress* progress) {
  GnJacobian* jacobian = p->matrix->jacobian;
  if (jacobian->work[GN_F] && !is_clone_of(jacobian->work[GN_F], p->y))
    destroy_work_vectors(jacobian);
  for (size_t k = 0; k < GN_WORK_VECTORS; k++) {
    if (p->work[k] || (k == GN_NEAR_RATE && p->kind != GN_DAE)) continue;
    if (!jacobian->work[k]) jacobian->work[k] = gn_clone_vector(p->y);
    p->work[k] = jacobian->work[k];
    if (!p->work[k] || !move_to_stream_of(gn_local_vector(p->work[k]), gn_local_vector(p->y)))
      note(progress, -1);
    if (!p->work[k]) return false;
  }
  return true;
}

// ---- The columns and the test

static void run(const GnPoint* p, Progress* progress, GnDifferences stage) {
  if (progress->flag == 0) note(progress, gn_run_stage(p, stage));
}

// Calls the user's function at the point that `stage` makes.
static int evaluate(const GnPoint* p, Progress* progress, GnDifferences stage, N_Vector value) {
  const GnFunction* f = &p->function;
  N_Vector y = p->work[GN_NEAR_Y];
  run(p, progress, stage);
  if (!goes_on(progress)) return 0;
  if (f->ode) return f->ode(p->t, y, value, f->user_data);
  if (f->backward) return f->backward(p->t, p->forward, y, value, f->user_data);
  if (f->dae) return f->dae(p->t, y, p->work[GN_NEAR_RATE], value, f->user_data);
  return f->system(y, value, f->user_data);
}

// The function may be only a part of what the solver integrates, so the quotients cannot use the
// solver's own f, and the function is evaluated at y too.
static void fill_columns(const GnPoint* p, Progress* progress) {
  note(progress, evaluate(p, progress, (GnDifferences){.stage = GN_COPY}, p->work[GN_F]));
  run(p, progress, (GnDifferences){.stage = GN_INCREMENTS});
  for (size_t j = 0; j < p->matrix->matrix.blocks.columns && goes_on(progress); j++) {
    note(progress, evaluate(p, progress, (GnDifferences){GN_PERTURB_COLUMN, .column = j},
                            p->work[GN_NEAR_F]));
    run(p, progress, (GnDifferences){GN_QUOTIENTS, .column = j});
  }
}

// How many halves to test for a function that has not passed yet. In a small batch, these halves
// separate every two cells. A large batch has so many pairs of cells that a few will do.
static uint32_t first_halves(size_t cells) {
  uint32_t pairs = 2;
  while (cells <= (size_t)1 << GN_CELL_GROUP_BITS && cells > (size_t)1 << pairs) pairs++;
  return 2 * pairs;
}

// With the same halves on every rank, cells of the same number would never be separated. So each
// rank draws its own seed.
static int restart_halves(const GnPoint* p, bool is_distributed) {
  GnHalf* half = &p->matrix->jacobian->next_half;
  *half = (GnHalf){0};
  if (!is_distributed || getentropy(&half->seed, sizeof half->seed) == 0) return 0;
  gn_report(p->y->sunctx, p->name, SUN_ERR_EXT_FAIL, "the system gave no random seed for the test");
  return -1;
}

// The user data may move on some ranks only, and all must test equally many halves. So on many
// ranks only a change of the function itself counts.
static bool is_known_good(const GnPoint* p, bool is_distributed) {
  GnFunction known = p->matrix->jacobian->known_good;
  if (is_distributed) known.user_data = p->function.user_data;
  return memcmp(&known, &p->function, sizeof known) == 0;
}

static void test_interaction(const GnPoint* p, Progress* progress) {
  GnJacobian* jacobian = p->matrix->jacobian;
  const size_t cells = (size_t)N_VGetLength(p->y) / p->matrix->matrix.blocks.rows;  // on all ranks
  if (!jacobian->tests_interaction || cells < 2) return;
  const bool is_distributed = progress->distributed != NULL;
  const bool is_known = is_known_good(p, is_distributed);
  if (!is_known) note(progress, restart_halves(p, is_distributed));
  for (uint32_t left = is_known ? 1 : first_halves(cells); left > 0 && goes_on(progress); left--) {
    const GnHalf half = jacobian->next_half;
    jacobian->next_half.number++;
    const int flag =
        evaluate(p, progress, (GnDifferences){GN_PERTURB_HALF, .half = half}, p->work[GN_NEAR_F]);
    // The test changes y by more than the increments do. If the function fails recoverably there,
    // it would do so at any step size, so this half is left untested.
    if (flag < 0) note(progress, flag);
    if (flag == 0 && progress->flag == 0) note(progress, gn_check_half(p, half));
  }
}

static bool is_callable(const GnFunction* f) {
  return f->ode || f->backward || f->dae || f->system;
}

int gn_fill_jacobian(GnPoint* point, int flag) {
  Progress progress = {flag, gn_distributed_vector(point->y)};
  if (flag == 0) note(&progress, gn_check_point(point));
  const bool can_evaluate =
      point->matrix && is_callable(&point->function) && gn_is_vector(gn_local_vector(point->y));
  if (can_evaluate && goes_on(&progress) && find_work_vectors(point, &progress)) {
    fill_columns(point, &progress);
    test_interaction(point, &progress);
  }
  flag = gn_agree(progress.distributed, point->name, progress.flag);
  if (!point->matrix) return flag;
  GnMatrix* matrix = &point->matrix->matrix;
  if (flag > 0) matrix->unfilled_version = matrix->buffer.version;
  GnJacobian* jacobian = point->matrix->jacobian;
  if (flag <= 0)
    jacobian->known_good =
        flag == 0 && jacobian->tests_interaction ? point->function : (GnFunction){0};
  return flag;
}

// ---- The public functions

static int fill(SUNMatrix A, GnPoint point) {
  point.matrix = gn_with_jacobian(point.name, A);
  if (!point.matrix) return gn_fill_jacobian(&point, -1);
  GnStatus status = gn_ok();
  if (!isfinite(point.step) || !isfinite(point.rate_factor))
    status = gn_failure(SUN_ERR_ARG_OUTOFRANGE, "the step or cj is not finite");
  if (!is_callable(&point.function))
    status = gn_failure(SUN_ERR_ARG_CORRUPT, "the function is NULL");
  return gn_fill_jacobian(&point,
                          gn_report_status(A->sunctx, point.name, status) == SUN_SUCCESS ? 0 : -1);
}

int Gnomon_FillOdeJacobian(SUNMatrix A, GnomonOdeFn f, void* user_data, sunrealtype t, N_Vector y,
                           sunrealtype step, N_Vector weights, N_Vector residual_weights,
                           N_Vector constraints) {
  return fill(A, (GnPoint){__func__, .function = {.ode = f, .user_data = user_data}, .kind = GN_ODE,
                           .t = t, .step = step, .y = y, .weights = weights,
                           .residual_weights = residual_weights, .constraints = constraints});
}

int Gnomon_FillDaeJacobian(SUNMatrix A, GnomonDaeFn f, void* user_data, sunrealtype t, N_Vector y,
                           N_Vector rate, sunrealtype cj, sunrealtype step, N_Vector weights,
                           N_Vector constraints) {
  return fill(A, (GnPoint){__func__, .function = {.dae = f, .user_data = user_data}, .kind = GN_DAE,
                           .t = t, .step = step, .rate_factor = cj, .y = y, .rate = rate,
                           .weights = weights, .constraints = constraints});
}

int Gnomon_FillSystemJacobian(SUNMatrix A, GnomonSystemFn f, void* user_data, N_Vector u,
                              N_Vector u_scale, N_Vector constraints) {
  return fill(
      A, (GnPoint){__func__, .function = {.system = f, .user_data = user_data}, .kind = GN_SYSTEM,
                   .y = u, .weights = u_scale, .constraints = constraints});
}

SUNErrCode Gnomon_SetJacobianRelativeError(SUNMatrix A, sunrealtype error) {
  const GnDense* dense = gn_with_jacobian(__func__, A);
  if (!dense) return SUN_ERR_ARG_WRONGTYPE;
  if (!(error >= 0 && error < 1))
    return gn_report(A->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE,
                     "the relative error must be at least 0 and under 1, not %g", (double)error);
  dense->jacobian->relative_error = gn_larger(error, SUN_UNIT_ROUNDOFF);
  return SUN_SUCCESS;
}

SUNErrCode Gnomon_SetInteractionTest(SUNMatrix A, sunbooleantype on) {
  const GnDense* dense = gn_with_jacobian(__func__, A);
  if (!dense) return SUN_ERR_ARG_WRONGTYPE;
  dense->jacobian->tests_interaction = on != SUNFALSE;
  return SUN_SUCCESS;
}
