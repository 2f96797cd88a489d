// A setup expands the sparse matrix into dense blocks of the solver's own, and factors those.
#include "sunlinsol/sparse_lu/module.h"

#include "sunlinsol/lu/lu.h"
#include "sunmatrix/sparse/sparse.h"

typedef struct {
  GnLu lu;
  uint64_t expanded_version;  // the sparse matrix's version at the latest setup, or 0
  const char* description;
} SparseLu;

static SparseLu* check_solver(SUNLinearSolver S, const char* function) {
  GnLu* lu = gn_check_lu(S, function);
  if (!lu || lu->id == SUNLINEARSOLVER_CUSOLVERSP_BATCHQR) return (SparseLu*)lu;
  gn_report(S->sunctx, function, SUN_ERR_ARG_WRONGTYPE, "the solver is not for sparse matrices");
  return NULL;
}

static int setup(SUNLinearSolver S, SUNMatrix A) {
  static const char function[] = "SUNLinSolSetup";
  SparseLu* solver = check_solver(S, function);
  if (!solver) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  gn_lu_follow(function, &solver->lu, A);
  solver->expanded_version = 0;
  SUNMatrix factors = solver->lu.own_factors;
  const SUNErrCode expanded = gn_sparse_expand(function, A, factors->content);
  if (expanded != SUN_SUCCESS) {
    solver->lu.last_flag = gn_listed_code(expanded);
    return gn_listed_code(expanded);
  }
  const int code = gn_lu_setup(S, factors);
  if (code >= SUN_SUCCESS) solver->expanded_version = gn_sparse_of(A)->matrix.buffer.version;
  return code;
}

// SUNDIALS's own module factors in every solve, so programs may change the matrix after a setup.
static int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance) {
  static const char function[] = "SUNLinSolSolve";
  SparseLu* solver = check_solver(S, function);
  if (!solver) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  const GnSparse* sparse = gn_sparse_of(A);
  const bool is_stale =
      sparse ? sparse->matrix.buffer.version != solver->expanded_version : A != NULL;
  // After an error the solve fails too, and so passes the sticky error on to x.
  if (is_stale && setup(S, A) == SUNLS_LUFACT_FAIL) return SUNLS_LUFACT_FAIL;
  gn_lu_follow(function, &solver->lu, A);
  return gn_lu_solve(S, solver->lu.own_factors, x, b, tolerance);
}

static SUNLinearSolver create(const char* function, N_Vector y, SUNMatrix A, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  if (gn_distributed_vector(y)) {
    gn_report(sunctx, function, SUN_ERR_ARG_WRONGTYPE,
              "the sparse solver does not take an MPI vector; use Gnomon_NewBlockMatrix and "
              "Gnomon_NewBlockLU");
    return NULL;
  }
  SUNLinearSolver S =
      gn_new_lu(function, y, gn_check_matrix(A, &gn_sparse_format, function),
                (GnLuVariant){SUNLINEARSOLVER_CUSOLVERSP_BATCHQR, sizeof(SparseLu), true});
  if (!S) return NULL;
  S->sunctx = sunctx;
  S->ops->setup = setup;
  S->ops->solve = solve;
  return S;
}

static const char** description(const char* function, SUNLinearSolver S) {
  SparseLu* solver = check_solver(S, function);
  return solver ? &solver->description : NULL;
}

static void get_bytes(const char* function, SUNLinearSolver S, size_t* factors, size_t* pivots) {
  const GnLu* lu = gn_check_lu(S, function);
  if (lu && factors) *factors = gn_value_count(&lu->shape) * sizeof(GnReal);
  if (lu && pivots) *pivots = lu->pivots.bytes;
}

const GnSparseLuModule* gn_sparse_lu_module(void) {
  static const GnSparseLuModule module = {.create = create,
                                          .description = description,
                                          .get_bytes = get_bytes,
                                          .ops = {.initialize = gn_lu_initialize,
                                                  .setup = setup,
                                                  .solve = solve,
                                                  .lastflag = gn_lu_last_flag,
                                                  .free = gn_lu_free}};
  return &module;
}
