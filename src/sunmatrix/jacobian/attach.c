// Jacobians by difference quotients, as callbacks for SUNDIALS's solvers. A callback finds what it
// needs in the matrix, so the user's data pointer stays the user's.
#include <gnomon/block_jacobian.h>
#include <stdlib.h>

#include "sunmatrix/dense/dense.h"
#include "sunmatrix/jacobian/formulas.h"

typedef struct GnJacobian {
  void* solver;
  GnStage kind;     // of its increments
  GnomonOdeFn ode;  // one of these three
  GnomonDaeFn dae;
  GnomonSystemFn system;
  int (*get_weights)(void* solver, N_Vector weights);
  int (*get_step)(void* solver, GnReal* step);
  N_Vector u_scale;             // the caller's
  N_Vector constraints, spare;  // its own, or NULL
} GnJacobian;

static void free_jacobian(GnJacobian* jacobian) {
  N_VDestroy_Cuda(jacobian->constraints);
  N_VDestroy_Cuda(jacobian->spare);
  free(jacobian);
}

// ---- Stages

typedef struct {
  N_Vector x, y, w, z;  // as in GnDifferences, or NULL
} Vectors;

// Returns whether it succeeded. A stage without z writes the matrix.
static bool run_stage(GnDense* matrix, GnDifferences d, Vectors v) {
  static const char name[] = "Jacobian's vector";
  d.blocks = matrix->matrix.blocks;
  const size_t length = gn_row_count(&d.blocks);
  GN_OPERANDS(operands, gn_vector_operand(name, GN_READ, v.x, length),
              gn_optional_input(name, v.y, length), gn_optional_input(name, v.w, length),
              v.z ? gn_vector_operand(name, GN_WRITTEN_IN_PLACE, v.z, length)
                  : gn_buffer_operand("matrix", GN_WRITTEN, &matrix->matrix.buffer, &d.blocks));
  GnCall call;
  if (gn_call_begin(&call, "the block Jacobian", GN_CALL_DIRECT, &operands)) {
    d.x = gn_call_vector(&call, v.x);
    d.y = gn_call_vector(&call, v.y);
    d.w = gn_call_vector(&call, v.w);
    d.z = gn_call_vector(&call, v.z);
    gn_call_launched(&call,
                     gn_call_is_on_host(&call)
                         ? gn_host_difference(&d)
                         : gn_cuda_difference(&d, call.dispatch.launch.stream),
                     3 * length);
  }
  return gn_call_end(&call) == SUN_SUCCESS && !gn_failed(call.inherited);
}

// ---- The loop over the columns

// The point at which the Jacobian is wanted, and the vectors for the points beside it.
typedef struct {
  GnReal t, rate_factor;
  N_Vector y, rate, f;  // only a DAE has a rate
  N_Vector increments, near_y, near_rate, near_f;
  void* user_data;
} Point;

static int evaluate(const GnJacobian* jacobian, const Point* p) {
  if (jacobian->ode) return jacobian->ode(p->t, p->near_y, p->near_f, p->user_data);
  if (jacobian->dae) return jacobian->dae(p->t, p->near_y, p->near_rate, p->near_f, p->user_data);
  return jacobian->system(p->near_y, p->near_f, p->user_data);
}

// Returns what a solver expects of a Jacobian function: 0, the first other value that the user's
// function gives, or -1 for a failure of Gnomon's own.
static int fill_columns(GnDense* matrix, GnDifferences increments, const Point* p) {
  if (!run_stage(matrix, increments,
                 (Vectors){p->y, p->rate, matrix->jacobian->constraints, p->increments}))
    return -1;
  for (size_t j = 0; j < matrix->matrix.blocks.columns; j++) {
    GnDifferences perturb = {GN_PERTURB, j, .scalar = 1};
    if (!run_stage(matrix, perturb, (Vectors){p->y, p->increments, .z = p->near_y})) return -1;
    perturb.scalar = p->rate_factor;
    if (p->rate &&
        !run_stage(matrix, perturb, (Vectors){p->rate, p->increments, .z = p->near_rate}))
      return -1;
    const int flag = evaluate(matrix->jacobian, p);
    if (flag != 0) return flag;
    if (!run_stage(matrix, (GnDifferences){GN_QUOTIENTS, .column = j},
                   (Vectors){p->near_f, p->f, .w = p->increments}))
      return -1;
  }
  return 0;
}

// ---- The callbacks

// Returns NULL after reporting, unless J was prepared for the callback that asks.
static GnDense* prepared(SUNMatrix J, GnStage kind) {
  static const char function[] = "the block Jacobian";
  GnDense* matrix = gn_check_dense(J, function);
  if (!matrix || (matrix->jacobian && matrix->jacobian->kind == kind)) return matrix;
  gn_report(J->sunctx, function, SUN_ERR_ARG_INCOMPATIBLE,
            "the solver's matrix is not the one that this Jacobian was turned on for");
  return NULL;
}

static bool ask_integrator(const GnJacobian* jacobian, N_Vector weights, GnReal* step) {
  return jacobian->get_weights(jacobian->solver, weights) == 0 &&
         jacobian->get_step(jacobian->solver, step) == 0;
}

// IDA and KINSOL each lend one vector too few.
static N_Vector spare_like(GnJacobian* jacobian, N_Vector y) {
  if (!jacobian->spare) jacobian->spare = N_VClone_Cuda(y);
  return jacobian->spare;
}

static int ode_jacobian(GnReal t, N_Vector y, N_Vector f, SUNMatrix J, void* user_data,
                        N_Vector weights, N_Vector near_y, N_Vector near_f) {
  GnDense* matrix = prepared(J, GN_ODE_INCREMENTS);
  GnReal step = 0;
  if (!matrix || !ask_integrator(matrix->jacobian, weights, &step)) return -1;
  // The least increment keeps the rounding error of f, summed over a row, far below the tolerance.
  const GnReal norm = N_VWrmsNorm_Cuda(f, weights);
  const GnReal length = (GnReal)(matrix->matrix.blocks.count * matrix->matrix.blocks.rows);
  const GnReal least =
      norm != 0 ? 1000 * GN_MATH(fabs)(step) * SUN_UNIT_ROUNDOFF * length * norm : 1;
  const Point point = {t,
                       .y = y,
                       .f = f,
                       .increments = weights,
                       .near_y = near_y,
                       .near_f = near_f,
                       .user_data = user_data};
  return fill_columns(matrix, (GnDifferences){GN_ODE_INCREMENTS, .scalar = least}, &point);
}

static int dae_jacobian(GnReal t, GnReal rate_factor, N_Vector y, N_Vector rate, N_Vector f,
                        SUNMatrix J, void* user_data, N_Vector weights, N_Vector near_y,
                        N_Vector near_f) {
  GnDense* matrix = prepared(J, GN_DAE_INCREMENTS);
  GnReal step = 0;
  if (!matrix || !ask_integrator(matrix->jacobian, weights, &step) ||
      !spare_like(matrix->jacobian, y))
    return -1;
  const Point point = {t,      rate_factor, y, rate, f, weights, near_y, matrix->jacobian->spare,
                       near_f, user_data};
  return fill_columns(matrix, (GnDifferences){GN_DAE_INCREMENTS, .scalar = step}, &point);
}

static int system_jacobian(N_Vector u, N_Vector f, SUNMatrix J, void* user_data, N_Vector near_u,
                           N_Vector near_f) {
  GnDense* matrix = prepared(J, GN_SYSTEM_INCREMENTS);
  if (!matrix || !spare_like(matrix->jacobian, u)) return -1;
  N_VScale_Cuda(1, matrix->jacobian->u_scale, matrix->jacobian->spare);
  const Point point = {.y = u,
                       .f = f,
                       .increments = matrix->jacobian->spare,
                       .near_y = near_u,
                       .near_f = near_f,
                       .user_data = user_data};
  return fill_columns(matrix, (GnDifferences){.stage = GN_SYSTEM_INCREMENTS}, &point);
}

// ---- Turning it on

static SUNErrCode check_vector(const char* function, const char* role, SUNMatrix A, N_Vector v) {
  const GnBlocks* blocks = &gn_matrix_of(A, NULL)->blocks;
  const GnStatus problem = gn_vector_problem(v);
  if (gn_failed(problem))
    return gn_report(A->sunctx, function, problem.code, "the %s %s", role, problem.what);
  if ((size_t)gn_content(v)->length == blocks->count * blocks->rows) return SUN_SUCCESS;
  return gn_report(A->sunctx, function, SUN_ERR_ARG_DIMSMISMATCH,
                   "the %s has length %lld, but the matrix has %zu rows", role,
                   (long long)gn_content(v)->length, blocks->count * blocks->rows);
}

// `complete` says whether all the functions that this kind needs were given.
static SUNErrCode prepare(const char* function, SUNMatrix A, GnJacobian jacobian, bool complete,
                          N_Vector constraints) {
  GnDense* matrix = gn_check_dense(A, function);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  if (!jacobian.solver || !complete)
    return gn_report(A->sunctx, function, SUN_ERR_ARG_CORRUPT, "the solver or a function is NULL");
  if (matrix->matrix.blocks.rows != matrix->matrix.blocks.columns)
    return gn_report(A->sunctx, function, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square");
  SUNErrCode code =
      constraints ? check_vector(function, "vector of constraints", A, constraints) : SUN_SUCCESS;
  if (code == SUN_SUCCESS && jacobian.kind == GN_SYSTEM_INCREMENTS)
    code = check_vector(function, "scale", A, jacobian.u_scale);
  if (code != SUN_SUCCESS) return code;

  if (constraints) {
    jacobian.constraints = N_VClone_Cuda(constraints);
    if (!jacobian.constraints) return SUN_ERR_MEM_FAIL;
    N_VScale_Cuda(1, constraints, jacobian.constraints);
  }
  GnJacobian* kept = malloc(sizeof *kept);
  if (!kept) {
    N_VDestroy_Cuda(jacobian.constraints);
    return gn_report(A->sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the Jacobian");
  }
  *kept = jacobian;
  if (matrix->jacobian) free_jacobian(matrix->jacobian);
  matrix->jacobian = kept;
  matrix->free_jacobian = free_jacobian;
  return SUN_SUCCESS;
}

int Gnomon_AttachOdeJacobian(void* solver, SUNMatrix A, GnomonOdeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                             int (*get_weights)(void*, N_Vector),
                             int (*get_step)(void*, sunrealtype*)) {
  const GnJacobian jacobian = {solver, GN_ODE_INCREMENTS, .ode = f, .get_weights = get_weights,
                               .get_step = get_step};
  const SUNErrCode code =
      prepare(__func__, A, jacobian, f && set_jacobian && get_weights && get_step, constraints);
  return code != SUN_SUCCESS || !set_jacobian ? code : set_jacobian(solver, ode_jacobian);
}

int Gnomon_AttachDaeJacobian(void* solver, SUNMatrix A, GnomonDaeFn f, N_Vector constraints,
                             int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                             int (*get_weights)(void*, N_Vector),
                             int (*get_step)(void*, sunrealtype*)) {
  const GnJacobian jacobian = {solver, GN_DAE_INCREMENTS, .dae = f, .get_weights = get_weights,
                               .get_step = get_step};
  const SUNErrCode code =
      prepare(__func__, A, jacobian, f && set_jacobian && get_weights && get_step, constraints);
  return code != SUN_SUCCESS || !set_jacobian ? code : set_jacobian(solver, dae_jacobian);
}

int Gnomon_AttachSystemJacobian(void* solver, SUNMatrix A, GnomonSystemFn f, N_Vector constraints,
                                N_Vector u_scale,
                                int (*set_jacobian)(void*, GnomonSystemJacobianFn)) {
  const GnJacobian jacobian = {solver, GN_SYSTEM_INCREMENTS, .system = f, .u_scale = u_scale};
  const SUNErrCode code = prepare(__func__, A, jacobian, f && set_jacobian, constraints);
  return code != SUN_SUCCESS || !set_jacobian ? code : set_jacobian(solver, system_jacobian);
}
