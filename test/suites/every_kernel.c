// Every kernel and every path through shared memory, in few enough launches for compute-sanitizer.
#include <gnomon/block_jacobian.h>

#include "common/tuning.h"
#include "sunmatrix/sparse/module.h"
#include "support/batch.h"
#include "support/fused_case.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

static void check_all(Operation first, size_t length, size_t count, size_t policy, GnomonSums sums,
                      bool deferred) {
  describe_case("length %zu, policy \"%s\", sums %d, deferred %d", length, policies[policy].name,
                (int)sums, deferred);
  Pool* pool = new_pool(5, length, OWNED, &policies[policy]);
  Pool* host = new_host_pool(5, length);
  defer_pool(pool, deferred);
  for (size_t k = 0; k < 5; k++) CHECK_OK(Gnomon_SetSums(pool->vectors[k], sums));
  for (Operation operation = first; operation < OPERATIONS; operation++) {
    fill_at_random(host, WITH_ZEROS);
    copy_pool(host, pool);
    N_VAbs(host->vectors[0], host->vectors[0]);  // something to fuse with
    N_VAbs(pool->vectors[0], pool->vectors[0]);
    const Call call = plan_call(operation, count, 4, AT_RANDOM);
    Real tested[MAX_OPERANDS];
    Real on_host[MAX_OPERANDS + 1];
    CHECK_OK(perform(&call, pool->vectors, tested));
    host->policy = pool->policy;
    check_both_against_oracle(&call, host, tested, on_host);
    check_same_values(pool, host);
  }
  free_pool(pool);
  free_pool(host);
}

TEST(every_operation_runs_under_each_algorithm) {
  const size_t one_of_each[] = {0, 6, 7, 9};
  for (int deferred = 0; deferred < 2; deferred++) {
    for (size_t p = 0; p < COUNT_OF(one_of_each); p++)
      check_all(p == 0 ? 0 : DOT_PROD, TILE + 5, p == 0 ? 9 : 3, one_of_each[p],
                GNOMON_SUMS_ORDERED, deferred);
    check_all(DOT_PROD, TILE + 5, 3, 0, GNOMON_SUMS_BINNED, deferred);
  }
}

TEST(the_kernel_for_difference_quotients_runs) {
  N_Vector x = new_ramp(TILE + 5, 3, 1);
  N_Vector y = new_ramp(TILE + 5, 1, 1);
  N_VLinearSum(4, x, -4, y, x);
  CHECK_RAMP(x, 8, 0);
  DESTROY(x, y);
}

TEST(the_kernels_for_batches_of_results_run) {
  for (GnomonSums sums = 0; sums <= GNOMON_SUMS_BINNED; sums++)
    check_all(DOT_PROD_MULTI, 16 * TILE + 1, 2, 8, sums, false);
}

TEST(every_variant_of_the_fused_kernels_runs) {
  const FusedCase variants[] = {{.length = TILE + 5},
                                {.length = TILE + 5, .steps = GN_SHORT_PROGRAM_STEPS},
                                {.length = GN_SHORT_VECTOR + 5}};
  const Operation endings[] = {SCALE, L1_NORM, MAX_NORM, MIN, MIN_QUOTIENT};
  for (size_t v = 0; v < COUNT_OF(variants); v++) {
    FusedCase c = variants[v];
    for (size_t e = 0; e < COUNT_OF(endings); e++) {
      c.last = endings[e];
      check_fused(c);
    }
    c.last = L1_NORM;
    c.sums = GNOMON_SUMS_BINNED;
    check_fused(c);
    if (c.length > GN_SHORT_VECTOR) continue;  // several results have no kernel of their own there

    c.last = DOT_PROD_MULTI;
    c.count = 2;
    check_fused(c);
    c.sums = GNOMON_SUMS_ORDERED;
    c.count = 5;
    check_fused(c);
    c.last = WRMS_NORM_MASK_ARRAY;
    c.norm = GNOMON_ERROR_NORM_MAX;
    check_fused(c);
  }
}

TEST(the_kernel_for_a_call_with_more_arrays_than_slots_runs) {
  const Call call = plan_call(LINEAR_SUM_ARRAY, 30, 1, APART);
  Pool* pool = new_pool(call.vectors, 100, OWNED, &policies[0]);
  fill_at_random(pool, ORDINARY);
  check_against_oracle(&call, pool);
  free_pool(pool);
}

TEST(the_max_norms_kernel_for_batches_of_results_runs) {
  check_fused((FusedCase){8, 16 * TILE + 1, .last = WRMS_NORM_MASK_ARRAY, .count = 2,
                          .norm = GNOMON_ERROR_NORM_MAX});
}

TEST(the_kernels_that_find_the_largest_weighted_magnitude_run) {
  N_Vector x = new_ramp(TILE + 5, 1, 1);
  sunindextype index = -1;
  CHECK_OK(Gnomon_FindLargestWeighted(x, x, &index));
  CHECK_EQ(index, N_VGetLength(x) - 1);
  DESTROY(x);
}

TEST(the_scatter_add_kernels_run) {
  enum { COUNT = 16384 };
  N_Vector zeros = new_ramp(sizeof(sunindextype) > sizeof(Real) ? 2 * COUNT : COUNT, 0, 0);
  N_Vector ones = new_ramp(COUNT, 1, 0);
  N_Vector z = new_ramp(1, 0, 0);
  const void* index = N_VGetDeviceArrayPointer(zeros);
  for (GnomonScatter strategy = GNOMON_SCATTER_ATOMIC; strategy <= GNOMON_SCATTER_COPIES;
       strategy++)
    CHECK_OK(Gnomon_ScatterAdd(COUNT, index, N_VGetDeviceArrayPointer(ones), z, strategy));
  CHECK_RAMP(z, 2 * COUNT, 0);
  DESTROY(zeros, ones, z);
}

TEST(the_kernels_of_the_block_solver_run) {
  const bool is_double = sizeof(Real) == sizeof(double);
  const struct {
    size_t rows;
    bool asks;  // for more shared memory than a kernel gets without asking
  } cases[] = {{GN_LU_ROWS_FOR_2_LANES, false},
               {GN_LU_ROWS_FOR_4_LANES, false},
               {GN_LU_ROWS_FOR_8_LANES, false},
               {GN_LU_ROWS_FOR_16_LANES, false},
               {GN_LU_ROWS_FOR_1_WARP, false},
               {84, is_double},
               {is_double ? 100 : 120, true},
               // These would need more than there is.
               {250, false},
               {513, false}};
  for (size_t c = 0; c < COUNT_OF(cases); c++) {
    const Batch batch = new_batch(1 + 150 / cases[c].rows, cases[c].rows, GNOMON_ORDER_BY_SPECIES);
    CHECK_OK(set_up(&batch));
#ifdef GNOMON_EMULATED
    CHECK_EQ((emulator_state()->shared_bytes > GN_SHARED_BYTES), cases[c].asks);
#endif
    CHECK_OK(solve_batch(&batch));
    check_solved(&batch);
    free_batch(&batch);
  }
}

static int twice(N_Vector u, N_Vector f, void* data) {
  (void)data;
  N_VScale(2, u, f);
  return 0;
}

TEST(the_kernels_of_the_block_matrix_run) {
  Pool* pool = new_pool(3, 30, OWNED, &policies[0]);
  N_Vector* v = pool->vectors;
  SUNMatrix A = Gnomon_NewBlockMatrix(v[0], 3, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(v[0], A);
  CHECK_OK(Gnomon_FillSystemJacobian(A, twice, NULL, fill_ramp(v[0], 0, 0), fill_ramp(v[2], 1, 0),
                                     NULL));
  CHECK_EQ(Gnomon_FindNonFiniteBlock(lu, A), -1);
  CHECK_OK(SUNLinSolFree(lu));
  CHECK_OK(SUNMatScaleAddI(2, A));
  CHECK_OK(SUNMatMatvec(A, fill_ramp(v[0], 1, 1), v[1]));
  CHECK_RAMP(v[1], 5, 5);
  SUNMatDestroy(A);
  free_pool(pool);
}

static bool use_stream_zero(void* handle, cudaStream_t* stream) {
  (void)handle;
  *stream = NULL;
  return true;
}

// Through the library's internal table, since the public constructors need cuSPARSE.
TEST(the_kernel_of_the_sparse_matrix_runs) {
  N_Vector x = new_ramp(300, 1, 1);
  N_Vector y = N_VClone(x);
  const GnSparseModule* sparse = gn_sparse_module();
  SUNMatrix A = sparse->create(
      __func__, &(GnSparseArguments){300, 1, 1, 1, .get_stream = use_stream_zero}, sunctx);
  CHECK_OK(sparse->fix_pattern(__func__, A, true));
  CHECK_OK(sparse->transfer(__func__, A, true,
                            (GnSparseBlocks){.starts = (int[]){0, 1}, .indices = (int[]){0}}));
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatScaleAddI(0, A));
  CHECK_OK(SUNMatScaleAdd(2, A, A));
  CHECK_OK(SUNMatMatvec(A, x, y));
  CHECK_RAMP(y, 3, 3);
  SUNMatDestroy(A);
  DESTROY(x, y);
}
