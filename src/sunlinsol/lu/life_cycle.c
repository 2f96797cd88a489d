// Making and freeing the block LU solver, and its getters.
#include "common/empty_object.h"
#include "sunlinsol/lu/lu.h"

static SUNLinearSolver_Type get_type(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_DIRECT;
}

static SUNLinearSolver_ID get_id(SUNLinearSolver S) { return ((const GnLu*)S->content)->id; }

// Callers patch op tables, so a solver counts as Gnomon's while either of these entries is intact.
GnLu* gn_check_lu(SUNLinearSolver S, const char* function) {
  if (S && S->ops && (S->ops->getid == get_id || S->ops->free == gn_lu_free)) return S->content;
  gn_report(S ? S->sunctx : NULL, function, S ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
            "the solver is %s", S ? "not a block solver of Gnomon's" : "NULL");
  return NULL;
}

static void fill_op_table(SUNLinearSolver_Ops ops) {
  ops->gettype = get_type;
  ops->getid = get_id;
  ops->initialize = gn_lu_initialize;
  ops->setup = gn_lu_setup;
  ops->solve = gn_lu_solve;
  ops->lastflag = gn_lu_last_flag;
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->space = gn_lu_space;
#endif
  ops->free = gn_lu_free;
}

static bool can_solve(const char* function, N_Vector y, const GnMatrix* matrix) {
  const GnBlocks* blocks = &matrix->blocks;
  const GnContext* context = matrix->buffer.context;
  SUNContext sunctx = matrix->buffer.sunctx;
  const GnStatus problem = gn_unwrap_local(&y, NULL);
  if (gn_failed(problem))
    gn_report(sunctx, function, problem.code, "the vector %s", problem.what);
  else if (gn_backend(y) != context->backend || gn_context(y)->device != context->device)
    gn_report(sunctx, function, SUN_ERR_ARG_INCOMPATIBLE,
              "the vector and the matrix are on different backends or devices");
  else if (blocks->rows != blocks->columns)
    gn_report(sunctx, function, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square: %zu by %zu",
              blocks->rows, blocks->columns);
  else if (blocks->rows > GNOMON_MAX_BLOCK_ROWS)
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "a block may have at most %d rows, not %zu",
              GNOMON_MAX_BLOCK_ROWS, blocks->rows);
  else if ((size_t)gn_content(y)->length != gn_row_count(blocks))
    gn_report(sunctx, function, SUN_ERR_ARG_DIMSMISMATCH,
              "the vector has length %lld, but the matrix has %zu rows",
              (long long)gn_content(y)->length, gn_row_count(blocks));
  else
    return true;
  return false;
}

static void free_unfinished(const SUNLinearSolver* S) { (void)gn_lu_free(*S); }

static bool allocate(const char* function, GnLu* lu, N_Vector y, bool has_own_factors) {
  // The pivots share y's context, so a setup uses the workspace that y's reductions have.
  const GnPlacement placement = gn_beside_vector(y, false);
  if (!gn_buffer_open(&lu->pivots, function, placement) ||
      !gn_buffer_allocate(&lu->pivots, function, gn_row_count(&lu->shape) * sizeof(GnRow),
                          "the pivots"))
    return false;
  if (has_own_factors)
    lu->own_factors = gn_new_dense(function, SUNMATRIX_CUSTOM, lu->shape, placement);
  return lu->own_factors || !has_own_factors;
}

static SUNLinearSolver new_on_this_rank(const char* function, N_Vector y, const GnMatrix* matrix,
                                        GnLuVariant variant) {
  if (!matrix || !can_solve(function, y, matrix)) return NULL;
  SUNLinearSolver unfinished GN_CLEANUP(free_unfinished) =
      gn_new_empty_solver(function, variant.content_bytes, y->sunctx);
  if (!unfinished) return NULL;
  GnLu* lu = unfinished->content;
  *lu = (GnLu){matrix->blocks, .id = variant.id, .singular_column = GN_NO_INDEX};
  lu->shape.values = NULL;
  fill_op_table(unfinished->ops);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses cleanups
  if (!allocate(function, lu, gn_local_vector(y), variant.has_own_factors)) return NULL;
  SUNLinearSolver S = unfinished;
  unfinished = NULL;
  return S;
}

SUNLinearSolver gn_new_lu(const char* function, N_Vector y, GnMatrix* matrix, GnLuVariant variant) {
  SUNLinearSolver S = new_on_this_rank(function, y, matrix, variant);
  N_Vector distributed = gn_distributed_vector(y);
  if (!distributed) return S;
  N_Vector clone = distributed->ops->nvcloneempty(distributed);
  if (gn_agree(distributed, function, S && clone ? 0 : -1) != 0 || !S) {
    N_VDestroy(clone);
    (void)gn_lu_free(S);
    return NULL;
  }
  ((GnLu*)S->content)->distributed = clone;
  matrix->is_distributed = true;
  return S;
}

SUNLinearSolver Gnomon_NewBlockLU(N_Vector y, SUNMatrix A) {
  return gn_new_lu(__func__, y, gn_check_matrix(A, &gn_dense_format, __func__),
                   (GnLuVariant){SUNLINEARSOLVER_CUSTOM, sizeof(GnLu), false});
}

SUNErrCode gn_lu_initialize(SUNLinearSolver S) {
  GnLu* lu = gn_check_lu(S, "SUNLinSolInitialize");
  if (!lu) return SUN_ERR_ARG_WRONGTYPE;
  lu->last_flag = SUN_SUCCESS;
  return SUN_SUCCESS;
}

SUNErrCode gn_lu_free(SUNLinearSolver S) {
  if (!S) return SUN_SUCCESS;
  GnLu* lu = gn_check_lu(S, "SUNLinSolFree");
  if (!lu) return SUN_ERR_ARG_WRONGTYPE;
  gn_matrix_destroy(lu->own_factors);
  N_VDestroy(lu->distributed);
  gn_buffer_close(&lu->pivots);
  free(lu);
  free(S->ops);
  free(S);
  return SUN_SUCCESS;
}

// ---- Getters

sunindextype gn_lu_last_flag(SUNLinearSolver S) {
  const GnLu* lu = gn_check_lu(S, "SUNLinSolLastFlag");
  return lu ? lu->last_flag : SUN_ERR_ARG_WRONGTYPE;
}

SUNErrCode gn_lu_space(SUNLinearSolver S, long* reals, long* integers) {
  static const char function[] = "SUNLinSolSpace";
  const GnLu* lu = gn_check_lu(S, function);
  if (!lu) return SUN_ERR_ARG_WRONGTYPE;
  if (!reals || !integers)
    return gn_report(S->sunctx, function, SUN_ERR_ARG_CORRUPT, "an output is NULL");
  *reals = 0;
  *integers = (long)gn_row_count(&lu->shape);
  return SUN_SUCCESS;
}

sunindextype Gnomon_GetSingularBlock(SUNLinearSolver S) {
  const GnLu* lu = gn_check_lu(S, __func__);
  if (!lu || lu->singular_column == GN_NO_INDEX) return -1;
  return (sunindextype)(lu->singular_column / lu->shape.rows);
}

sunindextype Gnomon_FindNonFiniteBlock(SUNLinearSolver S, SUNMatrix A) {
  const GnLu* lu = gn_check_lu(S, __func__);
  if (!lu) return -1;
  if (!lu->own_factors) return gn_dense_find_non_finite(__func__, A, &lu->shape);
  // Before the first setup, the solver's own matrix is not initialised.
  return lu->version == 0 ? -1 : gn_dense_find_non_finite(__func__, lu->own_factors, &lu->shape);
}
