// Making and freeing the block solver, and its getters.
#include "common/empty_object.h"
#include "sunlinsol/solver.h"

static SUNLinearSolver_Type get_type(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_DIRECT;
}

static SUNLinearSolver_ID get_id(SUNLinearSolver S) { return ((const GnSolver*)S->content)->id; }

// Callers patch op tables, so a solver counts as Gnomon's while either of these entries is intact.
GnSolver* gn_check_solver(SUNLinearSolver S, const char* function) {
  if (S && S->ops && (S->ops->getid == get_id || S->ops->free == gn_solver_free)) return S->content;
  gn_report(S ? S->sunctx : NULL, function, S ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
            "the solver is %s", S ? "not a block solver of Gnomon's" : "NULL");
  return NULL;
}

static void fill_op_table(SUNLinearSolver_Ops ops) {
  ops->gettype = get_type;
  ops->getid = get_id;
  ops->initialize = gn_solver_initialize;
  ops->setup = gn_solver_setup;
  ops->solve = gn_solver_solve;
  ops->lastflag = gn_solver_last_flag;
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->space = gn_solver_space;
#endif
  ops->free = gn_solver_free;
}

static bool can_solve(const char* function, N_Vector y, N_Vector matrix, const GnBlocks* blocks) {
  SUNContext sunctx = matrix->sunctx;
  const GnStatus problem = gn_vector_problem(y);
  if (gn_failed(problem))
    gn_report(sunctx, function, problem.code, "the vector %s", problem.what);
  else if (gn_backend(y) != gn_backend(matrix) ||
           gn_context(y)->device != gn_context(matrix)->device)
    gn_report(sunctx, function, SUN_ERR_ARG_INCOMPATIBLE,
              "the vector and the matrix are on different backends or devices");
  else if (blocks->rows != blocks->columns)
    gn_report(sunctx, function, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square: %zu by %zu",
              blocks->rows, blocks->columns);
  else if (blocks->rows > GNOMON_MAX_BLOCK_ROWS)
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "a block may have at most %d rows, not %zu",
              GNOMON_MAX_BLOCK_ROWS, blocks->rows);
  else if ((size_t)gn_content(y)->length != blocks->count * blocks->rows)
    gn_report(sunctx, function, SUN_ERR_ARG_DIMSMISMATCH,
              "the vector has length %lld, but the matrix has %zu rows",
              (long long)gn_content(y)->length, blocks->count * blocks->rows);
  else
    return true;
  return false;
}

SUNLinearSolver gn_new_solver(const char* function, N_Vector y, N_Vector matrix, GnBlocks shape,
                              SUNLinearSolver_ID id) {
  if (!can_solve(function, y, matrix, &shape)) return NULL;
  // The buffer comes first, because its helper may throw. It is a clone of y, so a setup uses the
  // workspace that y's reductions have, and needs none of its own.
  N_Vector buffer = gn_new_buffer(function, y, false, shape.count * shape.rows * sizeof(GnRow));
  SUNLinearSolver S = buffer ? gn_new_empty_solver(function, sizeof(GnSolver), y->sunctx) : NULL;
  if (!S) {
    N_VDestroy_Cuda(buffer);
    return NULL;
  }
  shape.values = NULL;
  *(GnSolver*)S->content = (GnSolver){
      .shape = shape, .buffer = buffer, .id = id, .singular_column = GN_NO_SINGULAR_COLUMN};
  fill_op_table(S->ops);
  return S;
}

SUNLinearSolver Gnomon_NewBlockLU(N_Vector y, SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  return matrix ? gn_new_solver(__func__, y, matrix->buffer, matrix->blocks, SUNLINEARSOLVER_CUSTOM)
                : NULL;
}

SUNErrCode gn_solver_initialize(SUNLinearSolver S) {
  GnSolver* solver = gn_check_solver(S, "SUNLinSolInitialize");
  if (!solver) return SUN_ERR_ARG_WRONGTYPE;
  solver->last_flag = SUN_SUCCESS;
  return SUN_SUCCESS;
}

SUNErrCode gn_solver_free(SUNLinearSolver S) {
  if (!S) return SUN_SUCCESS;
  GnSolver* solver = gn_check_solver(S, "SUNLinSolFree");
  if (!solver) return SUN_ERR_ARG_WRONGTYPE;
  gn_matrix_destroy(solver->own_matrix);
  N_VDestroy_Cuda(solver->buffer);
  free(solver);
  free(S->ops);
  free(S);
  return SUN_SUCCESS;
}

// ---- Getters

sunindextype gn_solver_last_flag(SUNLinearSolver S) {
  const GnSolver* solver = gn_check_solver(S, "SUNLinSolLastFlag");
  return solver ? solver->last_flag : SUN_ERR_ARG_WRONGTYPE;
}

SUNErrCode gn_solver_space(SUNLinearSolver S, long* reals, long* integers) {
  static const char function[] = "SUNLinSolSpace";
  const GnSolver* solver = gn_check_solver(S, function);
  if (!solver) return SUN_ERR_ARG_WRONGTYPE;
  if (!reals || !integers)
    return gn_report(S->sunctx, function, SUN_ERR_ARG_CORRUPT, "an output is NULL");
  *reals = 0;
  *integers = (long)(solver->shape.count * solver->shape.rows);
  return SUN_SUCCESS;
}

sunindextype Gnomon_GetSingularBlock(SUNLinearSolver S) {
  const GnSolver* solver = gn_check_solver(S, __func__);
  if (!solver || solver->singular_column == GN_NO_SINGULAR_COLUMN) return -1;
  return (sunindextype)(solver->singular_column / solver->shape.rows);
}
