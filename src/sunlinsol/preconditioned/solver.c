// A Krylov solver with the block LU as its preconditioner. To an integrator it is an iterative
// solver that also has a matrix, so the integrator fills that matrix and decides when to set up,
// and its products with the whole Jacobian stay matrix-free.
#include "sunlinsol/lu/lu.h"

typedef struct {
  GnLu lu;
  SUNLinearSolver krylov;  // the caller's
  bool has_preconditioned;
} Preconditioned;

static Preconditioned* content_of(SUNLinearSolver S) { return S->content; }
static SUNLinearSolver krylov_of(SUNLinearSolver S) { return content_of(S)->krylov; }

static int refuse(SUNLinearSolver S, const char* function, const char* reason) {
  const int code =
      gn_listed_code(gn_report(S->sunctx, function, SUN_ERR_ARG_INCOMPATIBLE, "%s", reason));
  content_of(S)->lu.last_flag = code;
  return code;
}

// ---- Setups and solves

// An integrator zeroes its matrix before a Jacobian function only for a direct solver, and such
// functions often set just the entries that are not zero. So the factors go into the solver's own
// matrix, and A is left zeroed.
static int setup(SUNLinearSolver S, SUNMatrix A) {
  GnLu* lu = &content_of(S)->lu;
  gn_lu_follow("SUNLinSolSetup", lu, A);
  // A failed copy leaves a sticky error, which the LU's setup returns on all ranks.
  if (gn_dense_copy(A, lu->own_factors) == SUN_SUCCESS) (void)gn_dense_zero(A);
  const int code = gn_lu_setup(S, lu->own_factors);
  return code != SUN_SUCCESS ? code : SUNLinSolSetup(krylov_of(S), A);
}

static int precondition(void* solver, N_Vector r, N_Vector z, GnReal tolerance, int side) {
  (void)side;
  SUNLinearSolver S = solver;
  content_of(S)->has_preconditioned = true;
  return gn_lu_solve(S, content_of(S)->lu.own_factors, z, r, tolerance);
}

static int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance) {
  static const char function[] = "SUNLinSolSolve";
  Preconditioned* solver = content_of(S);
  if (solver->lu.version == 0)
    return refuse(S, function,
                  "the block preconditioner has had no setup. Give the integrator the block matrix "
                  "together with this solver, in place of NULL");
  solver->has_preconditioned = false;
  const int code = SUNLinSolSolve(solver->krylov, A, x, b, tolerance);
  solver->lu.last_flag = SUNLinSolLastFlag(solver->krylov);
  if (code >= 0 && !solver->has_preconditioned && SUNLinSolNumIters(solver->krylov) > 0)
    return refuse(S, function,
                  "the Krylov solver does not use the block preconditioner. Make it with "
                  "SUN_PREC_LEFT, or for KINSOL with SUN_PREC_RIGHT");
  return code;
}

// ---- What goes to the Krylov solver

static SUNLinearSolver_Type get_type(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_ITERATIVE;
}

// Integrators call this with NULL functions when they attach a solver.
static SUNErrCode set_preconditioner(SUNLinearSolver S, void* data, SUNPSetupFn own_setup,
                                     SUNPSolveFn own_solve) {
  (void)data;
  if (!own_setup && !own_solve) return SUN_SUCCESS;
  return refuse(S, "SUNLinSolSetPreconditioner",
                "the block LU is this solver's preconditioner, so it cannot take another");
}

static SUNErrCode initialize(SUNLinearSolver S) {
  content_of(S)->lu.last_flag = SUN_SUCCESS;
  const SUNErrCode code = SUNLinSolSetPreconditioner(krylov_of(S), S, NULL, precondition);
  return code != SUN_SUCCESS ? code : SUNLinSolInitialize(krylov_of(S));
}

static SUNErrCode set_product(SUNLinearSolver S, void* data, SUNATimesFn product) {
  return SUNLinSolSetATimes(krylov_of(S), data, product);
}

static SUNErrCode set_scaling(SUNLinearSolver S, N_Vector left, N_Vector right) {
  return SUNLinSolSetScalingVectors(krylov_of(S), left, right);
}

static SUNErrCode set_zero_guess(SUNLinearSolver S, sunbooleantype is_zero) {
  return SUNLinSolSetZeroGuess(krylov_of(S), is_zero);
}

static int iterations(SUNLinearSolver S) { return SUNLinSolNumIters(krylov_of(S)); }
static GnReal residual_norm(SUNLinearSolver S) { return SUNLinSolResNorm(krylov_of(S)); }
static N_Vector residual(SUNLinearSolver S) { return SUNLinSolResid(krylov_of(S)); }

// Integrators look at which operations a solver has, so this has only those of the Krylov solver.
static void fill_op_table(SUNLinearSolver_Ops ops,
                          const struct _generic_SUNLinearSolver_Ops* krylov) {
  ops->gettype = get_type;
  ops->initialize = initialize;
  ops->setup = setup;
  ops->solve = solve;
  ops->setatimes = set_product;
  ops->setpreconditioner = set_preconditioner;
  ops->setscalingvectors = krylov->setscalingvectors ? set_scaling : NULL;
  ops->setzeroguess = krylov->setzeroguess ? set_zero_guess : NULL;
  ops->numiters = krylov->numiters ? iterations : NULL;
  ops->resnorm = krylov->resnorm ? residual_norm : NULL;
  ops->resid = krylov->resid ? residual : NULL;
}

// ---- The constructor

static bool can_precondition(SUNLinearSolver krylov) {
  return krylov && krylov->ops && krylov->ops->gettype && krylov->ops->setatimes &&
         krylov->ops->setpreconditioner && krylov->ops->setpreconditioner != set_preconditioner &&
         SUNLinSolGetType(krylov) == SUNLINEARSOLVER_ITERATIVE;
}

SUNLinearSolver Gnomon_NewBlockPreconditioned(SUNLinearSolver krylov, N_Vector y, SUNMatrix A) {
  GnMatrix* matrix = gn_check_matrix(A, &gn_dense_format, __func__);
  if (matrix && !can_precondition(krylov)) {
    gn_report(A->sunctx, __func__, SUN_ERR_ARG_WRONGTYPE, "the first argument is %s",
              krylov ? "not a Krylov solver that takes a preconditioner, such as SPGMR" : "NULL");
    matrix = NULL;
  }
  // IDA chooses the increment of its products by the solver's id.
  const GnLuVariant variant = {matrix ? SUNLinSolGetID(krylov) : SUNLINEARSOLVER_CUSTOM,
                               sizeof(Preconditioned), true};
  SUNLinearSolver S = gn_new_lu(__func__, y, matrix, variant);
  if (!S || !matrix) return NULL;
  content_of(S)->krylov = krylov;
  fill_op_table(S->ops, krylov->ops);
  // Zero an uninitialised A for the first Jacobian, as a setup does for the later ones. A failure
  // leaves a sticky error, which the first setup returns.
  if (((const GnDense*)matrix)->uninitialised_version == matrix->buffer.version)
    (void)gn_dense_zero(A);
  return S;
}
