// The block solver's answers.
#include <math.h>
#include <stdlib.h>

#include "common/tuning.h"
#include "support/batch.h"
#include "support/user_code.h"
#include "support/vectors.h"

// Both ends of the range of each of the setup's kernels.
#define AROUND(crossover) (crossover), (crossover) + 1
static const size_t kernel_sizes[] = {1,
                                      AROUND(GN_LU_ROWS_FOR_2_LANES),
                                      AROUND(GN_LU_ROWS_FOR_4_LANES),
                                      AROUND(GN_LU_ROWS_FOR_8_LANES),
                                      AROUND(GN_LU_ROWS_FOR_16_LANES),
                                      AROUND(GN_LU_ROWS_FOR_1_WARP),
                                      AROUND(GN_LU_ROWS_FOR_4_WARPS)};

// Sets up and solves. Returns the setup's flag.
static sunindextype check_same_as_host(const Batch* batch) {
  const int setup_code = set_up(batch);
  const sunindextype last_flag = SUNLinSolLastFlag(batch->solver);
  CHECK_EQ(setup_code, last_flag == 0 ? 0 : SUNLS_LUFACT_FAIL);
  CHECK_OK(solve_batch(batch));

  const Batch twin = host_twin_of(batch);
  CHECK_EQ(set_up(&twin), setup_code);
  CHECK_EQ(SUNLinSolLastFlag(twin.solver), last_flag);
  CHECK_OK(solve_batch(&twin));
  Real* x[] = {read_values(batch->x), read_values(twin.x)};
  for (size_t k = 0; k < batch->count * batch->rows; k++) CHECK_BITS(x[0][k], x[1][k]);

  // The factors too.
  Real* factors = calloc(batch->count * batch->rows * batch->rows + 1, sizeof(Real));
  CHECK(factors);
  CHECK_OK(Gnomon_CopyBlocksFromDevice(batch->A, factors));
  const Real* on_host = Gnomon_GetBlockValues(twin.A);
  for (size_t k = 0; k < batch->count * batch->rows * batch->rows; k++)
    CHECK_BITS(factors[k], on_host[k]);
  free(factors);
  free(x[0]);
  free(x[1]);
  free_batch(&twin);
  return last_flag;
}

static void check_size(size_t count, size_t rows, GnomonOrder order) {
  describe_case("%zu blocks of %zu rows, order %d", count, rows, (int)order);
  const Batch batch = new_batch(count, rows, order);
  CHECK_EQ(check_same_as_host(&batch), 0);
  CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), -1);
  check_solved(&batch);
  free_batch(&batch);
}

static GnomonOrder random_order(void) {
  return random_below(2) == 0 ? GNOMON_ORDER_BY_CELL : GNOMON_ORDER_BY_SPECIES;
}

TEST(every_small_size_is_solved_in_both_orders_with_the_host_s_bits) {
  for (size_t rows = 1; rows <= 34; rows++)
    for (GnomonOrder order = GNOMON_ORDER_BY_CELL; order <= GNOMON_ORDER_BY_SPECIES; order++)
      check_size(1 + random_below(400 / rows), rows, order);
}

// The first panel has each of its possible widths, and each warp gets to take the last.
TEST(every_size_up_to_the_last_crossover_is_solved_with_the_host_s_bits) {
  for (size_t rows = 35; rows <= GN_LU_ROWS_FOR_4_WARPS + 1; rows++)
    check_size(1 + random_below(150 / rows + 1), rows, random_order());
}

TEST(larger_sizes_are_solved_with_the_host_s_bits) {
  // Around the sizes of teams, and of shared memory on several cards.
  const size_t sizes[] = {112, 113, 128, 129, 170, 171, 257};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) check_size(3, sizes[s], random_order());
  for (int draw = 0; draw < 4; draw++)
    check_size(1 + random_below(4), 98 + random_below(90), random_order());
}

TEST(the_largest_size_is_solved_with_the_host_s_bits) {
  check_size(1, GNOMON_MAX_BLOCK_ROWS, GNOMON_ORDER_BY_CELL);
}

TEST(a_batch_for_several_cpu_threads_is_solved) { check_size(701, 10, GNOMON_ORDER_BY_SPECIES); }

static Real tie(Real random) { return random < 0 ? -1 : 1; }

// In double precision, only the lower word tells these apart.
static Real near_tie(Real random) {
  return tie(random) * (1 + (Real)random_below(4) * SUN_UNIT_ROUNDOFF);
}

static Real mostly_signed_zero(Real random) { return random_below(4) == 0 ? random : random * 0; }

static Real of_any_scale(Real random) {
  return (Real)ldexp((double)random, (int)random_below(100) - 50);
}

// Some of these blocks are singular.
TEST(pivots_are_chosen_alike_among_ties_near_ties_zeros_and_all_scales) {
  Real (*const kinds[])(Real) = {tie, near_tie, mostly_signed_zero, of_any_scale};
  for (size_t s = 0; s < COUNT_OF(kernel_sizes); s++) {
    const size_t rows = kernel_sizes[s];
    describe_case("%zu rows", rows);
    const Batch batch = new_batch(COUNT_OF(kinds) * (1 + 24 / rows), rows, GNOMON_ORDER_BY_CELL);
    for (size_t k = 0; k < batch.count * rows * rows; k++)
      batch.values[k] = kinds[k / (rows * rows) % COUNT_OF(kinds)](batch.values[k]);
    check_same_as_host(&batch);
    free_batch(&batch);
  }
}

TEST(the_solution_may_replace_the_right_hand_side_and_factors_serve_many_solves) {
  const Batch batch = new_batch(7, 40, GNOMON_ORDER_BY_SPECIES);
  CHECK_OK(set_up(&batch));
  for (int repeat = 0; repeat < 2; repeat++) {
    write_values(batch.x, batch.right);
    CHECK_OK(SUNLinSolSolve(batch.solver, batch.A, batch.x, batch.x, 0));
    check_solved(&batch);
  }
  free_batch(&batch);
}

// Every block but these two has been solved, and these are NaN.
static void check_spoiled(const Batch* batch, size_t one, size_t other) {
  Real* x = read_values(batch->x);
  for (size_t block = 0; block < batch->count; block++)
    CHECK(block == one || block == other ? isnan(x[element_of(batch, block, 0)]) != 0
                                         : solves_block(batch, x, block));
  free(x);
}

TEST(the_first_singular_block_is_a_recoverable_failure_and_spoils_no_other) {
  for (size_t s = 0; s < COUNT_OF(kernel_sizes); s++) {
    const size_t rows = kernel_sizes[s];
    describe_case("%zu rows", rows);
    const Batch batch = new_batch(3 + 150 / rows, rows, random_order());
    const size_t last = batch.count - 1;
    const size_t column = rows / 2;
    for (size_t i = 0; i < rows; i++)
      *entry_of(&batch, 1, i, column) = *entry_of(&batch, last, i, 0) = 0;
    *entry_of(&batch, last, 0, 0) = SUN_SMALL_REAL / 8;  // whose reciprocal would overflow
    CHECK_EQ(set_up(&batch), SUNLS_LUFACT_FAIL);
    CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), 1);
    CHECK_EQ(SUNLinSolLastFlag(batch.solver), rows + column + 1);
    CHECK_OK(solve_batch(&batch));
    check_spoiled(&batch, 1, last);

    for (size_t i = 0; i < rows; i++) *entry_of(&batch, 1, i, column) = random_value();
    CHECK_EQ(set_up(&batch), SUNLS_LUFACT_FAIL);
    CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), last);

    for (size_t i = 0; i < rows; i++) *entry_of(&batch, last, i, 0) = random_value();
    CHECK_OK(set_up(&batch));
    CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), -1);
    CHECK_OK(Gnomon_GetFailure(batch.b));
    free_batch(&batch);
  }
}

TEST(a_singular_column_is_found_in_any_panel) {
  for (size_t s = 0; s < COUNT_OF(kernel_sizes); s++) {
    const size_t rows = kernel_sizes[s];
    const size_t columns[] = {0, random_below(rows), rows - 1};
    for (size_t c = 0; c < COUNT_OF(columns); c++) {
      describe_case("%zu rows, column %zu", rows, columns[c]);
      const Batch batch = new_batch(1, rows, GNOMON_ORDER_BY_CELL);
      for (size_t i = 0; i < rows; i++) *entry_of(&batch, 0, i, columns[c]) = 0;
      CHECK_EQ(check_same_as_host(&batch), columns[c] + 1);
      check_spoiled(&batch, 0, 0);
      free_batch(&batch);
    }
  }
}

TEST(a_nan_in_one_block_spoils_no_other) {
  for (size_t s = 0; s < COUNT_OF(kernel_sizes); s++) {
    const size_t rows = kernel_sizes[s];
    describe_case("%zu rows", rows);
    const Batch batch = new_batch(4 + 50 / rows, rows, random_order());
    *entry_of(&batch, 1, random_below(rows), random_below(rows)) = (Real)NAN;
    batch.right[element_of(&batch, 2, rows - 1)] = (Real)NAN;
    CHECK_EQ(check_same_as_host(&batch), 0);
    check_spoiled(&batch, 1, 2);
    free_batch(&batch);
  }
}

static void check_infinite_entry(size_t rows, size_t i, size_t j) {
  describe_case("%zu rows, entry (%zu, %zu)", rows, i, j);
  const Batch batch = new_batch(3, rows, random_order());
  *entry_of(&batch, 1, i, j) = (Real)(random_below(2) == 0 ? INFINITY : -INFINITY);
  CHECK_EQ(check_same_as_host(&batch), 0);
  check_spoiled(&batch, 1, 1);
  free_batch(&batch);
}

// As the derivative of a square root at 0 is.
TEST(an_infinite_entry_anywhere_spoils_its_block_and_no_other) {
  for (size_t k = 0; k < 9; k++) check_infinite_entry(3, k / 3, k % 3);
  for (size_t s = 0; s < COUNT_OF(kernel_sizes); s++) {
    const size_t rows = kernel_sizes[s];
    check_infinite_entry(rows, random_below(rows), random_below(rows));
    check_infinite_entry(rows, random_below(rows), rows - 1);
  }
}

TEST(a_solve_follows_deferred_work_and_shares_no_vector) {
  const Batch batch = new_batch(5, 6, GNOMON_ORDER_BY_CELL);
  CHECK_OK(Gnomon_SetDeferred(batch.x, SUNTRUE));
  CHECK_OK(set_up(&batch));
  write_values(batch.x, batch.right);
  N_VScale(2, batch.x, batch.x);
  CHECK_OK(SUNLinSolSolve(batch.solver, batch.A, batch.x, batch.x, 0));
  const uint64_t launches = counter_of(batch.x, GNOMON_COUNTER_LAUNCHES);
  N_VScale(SUN_RCONST(0.5), batch.x, batch.x);
  CHECK_EQ(counter_of(batch.x, GNOMON_COUNTER_LAUNCHES), launches);
  check_solved(&batch);
  free_batch(&batch);
}

ORDERING_TEST(the_matrix_the_solver_and_the_vectors_may_be_on_three_streams) {
  Batch batch = new_batch(30, 9, GNOMON_ORDER_BY_CELL);
  cudaStream_t streams[] = {on_gpu() ? new_stream() : NULL, on_gpu() ? new_stream() : NULL};
  CHECK_OK(SUNLinSolFree(batch.solver));
  CHECK_OK(Gnomon_SetStream(batch.x, streams[0]));
  batch.solver = Gnomon_NewBlockLU(batch.x, batch.A);
  CHECK_OK(Gnomon_SetStream(batch.x, streams[1]));
  CHECK_OK(Gnomon_SetStream(batch.b, streams[1]));

  write_values(batch.b, batch.right);
  CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
  keep_busy(NULL);
  CHECK_OK(SUNMatScaleAdd(3, batch.A, batch.A));
  CHECK_OK(SUNLinSolSetup(batch.solver, batch.A));
  keep_busy(streams[1]);
  N_VScale(4, batch.b, batch.b);
  CHECK_OK(SUNLinSolSolve(batch.solver, batch.A, batch.x, batch.b, 0));
  CHECK_OK(SUNMatZero(batch.A));
  CHECK_OK(Gnomon_ClearMatrixFailure(batch.A));  // waits for the matrix's stream alone
  check_solved(&batch);
  free_batch(&batch);
  for (size_t k = 0; k < 2 && on_gpu(); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}
