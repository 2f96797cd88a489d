// The block solver's answers.
#include <math.h>
#include <stdlib.h>

#include "support/batch.h"
#include "support/user_code.h"
#include "support/vectors.h"

static void check_same_as_host(const Batch* batch, int setup_code) {
  const Batch twin = host_twin_of(batch);
  CHECK_EQ(set_up(&twin), setup_code);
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
}

static void check_size(size_t count, size_t rows, GnomonOrder order) {
  describe_case("%zu blocks of %zu rows, order %d", count, rows, (int)order);
  const Batch batch = new_batch(count, rows, order);
  CHECK_OK(set_up(&batch));
  CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), -1);
  CHECK_OK(solve_batch(&batch));
  check_solved(&batch);
  check_same_as_host(&batch, 0);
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

TEST(larger_sizes_are_solved_with_the_host_s_bits) {
  // Around the sizes of teams, and of shared memory on several cards.
  const size_t sizes[] = {63, 64, 65, 77, 78, 89, 112, 113, 128, 129, 170, 171, 257};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) check_size(3, sizes[s], random_order());
  for (int draw = 0; draw < 8; draw++)
    check_size(1 + random_below(4), 35 + random_below(150), random_order());
}

TEST(the_largest_size_is_solved_with_the_host_s_bits) {
  check_size(1, GNOMON_MAX_BLOCK_ROWS, GNOMON_ORDER_BY_CELL);
}

TEST(a_batch_for_several_cpu_threads_is_solved) { check_size(701, 10, GNOMON_ORDER_BY_SPECIES); }

TEST(pivots_of_equal_magnitude_are_chosen_alike) {
  const size_t sizes[] = {5, 20, 70};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const Batch batch = new_batch(9, sizes[s], GNOMON_ORDER_BY_CELL);
    for (size_t k = 0; k < 9 * sizes[s] * sizes[s]; k++)
      batch.values[k] = batch.values[k] < 0 ? -1 : 1;
    const int code = set_up(&batch);  // some of these are singular
    CHECK_OK(solve_batch(&batch));
    check_same_as_host(&batch, code);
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

// Every block but these two is solved, and these are NaN.
static void check_spoiled(const Batch* batch, size_t one, size_t other) {
  CHECK_OK(solve_batch(batch));
  Real* x = read_values(batch->x);
  for (size_t block = 0; block < batch->count; block++)
    CHECK(block == one || block == other ? isnan(x[element_of(batch, block, 0)]) != 0
                                         : solves_block(batch, x, block));
  free(x);
}

TEST(the_first_singular_block_is_a_recoverable_failure_and_spoils_no_other) {
  const size_t sizes[] = {1, 3, 10, 40, 120};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const size_t rows = sizes[s];
    describe_case("%zu rows", rows);
    const Batch batch = new_batch(3 + 300 / rows, rows, random_order());
    const size_t last = batch.count - 1;
    const size_t column = rows / 2;
    for (size_t i = 0; i < rows; i++)
      *entry_of(&batch, 1, i, column) = *entry_of(&batch, last, i, 0) = 0;
    *entry_of(&batch, last, 0, 0) = SUN_SMALL_REAL / 8;  // whose reciprocal would overflow
    CHECK_EQ(set_up(&batch), SUNLS_LUFACT_FAIL);
    CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), 1);
    CHECK_EQ(SUNLinSolLastFlag(batch.solver), rows + column + 1);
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

TEST(a_nan_in_one_block_spoils_no_other) {
  const size_t sizes[] = {2, 10, 33};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const Batch batch = new_batch(20, sizes[s], random_order());
    *entry_of(&batch, 4, random_below(sizes[s]), random_below(sizes[s])) = (Real)NAN;
    batch.right[element_of(&batch, 11, sizes[s] - 1)] = (Real)NAN;
    CHECK_OK(set_up(&batch));
    check_spoiled(&batch, 4, 11);
    free_batch(&batch);
  }
}

// As the derivative of a square root at 0 is.
TEST(an_infinite_entry_anywhere_spoils_its_block_and_no_other) {
  const size_t sizes[] = {1, 3, 10, 33};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const size_t rows = sizes[s];
    const Batch batch = new_batch(3, rows, random_order());
    for (size_t trial = 0; trial < 9; trial++) {
      const size_t i = rows > 3 ? random_below(rows) : trial / 3 % rows;
      const size_t j = rows > 3 ? random_below(rows) : trial % rows;
      describe_case("%zu rows, entry (%zu, %zu)", rows, i, j);
      const Real kept = *entry_of(&batch, 1, i, j);
      *entry_of(&batch, 1, i, j) = (Real)(trial % 2 ? INFINITY : -INFINITY);
      CHECK_OK(set_up(&batch));
      check_spoiled(&batch, 1, 1);
      *entry_of(&batch, 1, i, j) = kept;
    }
    free_batch(&batch);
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
