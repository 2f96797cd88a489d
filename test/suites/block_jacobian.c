// The functions that fill a matrix with difference quotients, called directly.
#include <gnomon/block_jacobian.h>
#include <stdlib.h>

#include "support/vectors.h"

enum { ROWS = 3, BLOCK = ROWS * ROWS };

// Robertson's reactions in every cell, and whatever else a test asks for.
typedef struct {
  size_t cells;
  GnomonOrder order;
  size_t source, target;  // cells
  Real coupling;          // of the target's first species to the source's
  Real noise;             // relative to the terms
  size_t nan_cell;        // counted from 1, or 0 for none
  size_t calls, failing_call;
  int failure;
} Model;

static size_t at(const Model* m, size_t cell, size_t row) {
  return m->order == GNOMON_ORDER_BY_CELL ? cell * ROWS + row : row * m->cells + cell;
}

static int rates(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t;
  Model* m = data;
  Real* in = read_values(y);
  Real* out = read_values(y);
  for (size_t cell = 0; cell < m->cells; cell++) {
    const Real b = in[at(m, cell, 1)];
    const Real slow = SUN_RCONST(0.04) * in[at(m, cell, 0)] - 10000 * b * in[at(m, cell, 2)];
    const Real fast = SUN_RCONST(3e7) * b * b * (1 + m->noise * random_value());
    out[at(m, cell, 0)] = -slow;
    out[at(m, cell, 1)] = slow - fast;
    out[at(m, cell, 2)] = cell + 1 == m->nan_cell ? (Real)NAN : fast;
  }
  out[at(m, m->target, 0)] += m->coupling * in[at(m, m->source, 0)];
  write_values(rate, out);
  free(in);
  free(out);
  return ++m->calls == m->failing_call ? m->failure : 0;
}

typedef struct {
  Model model;
  N_Vector y, weights;
  SUNMatrix A;
} Cells;

// The second species is where its production and loss cancel.
static const Real state[ROWS] = {1, SUN_RCONST(3.6515e-5), 0};

static void start(const Cells* c) {
  Real* values = read_values(c->y);
  for (size_t i = 0; i < c->model.cells * ROWS; i++)
    values[at(&c->model, i / ROWS, i % ROWS)] = state[i % ROWS];
  write_values(c->y, values);
  free(values);
}

static Cells new_cells(Model model, GnomonOrder order_of_matrix) {
  Cells c = {model, .y = new_ramp((sunindextype)(model.cells * ROWS), 0, 0)};
  start(&c);
  c.weights = N_VClone(c.y);
  N_VAddConst(c.y, SUN_RCONST(1e-5), c.weights);
  N_VInv(c.weights, c.weights);
  N_VScale(1000, c.weights, c.weights);
  c.A = Gnomon_NewBlockMatrix(c.y, ROWS, order_of_matrix);
  return c;
}

static void free_cells(const Cells* c) {
  SUNMatDestroy(c->A);
  DESTROY(c->y, c->weights);
}

static int fill(Cells* c) {
  return Gnomon_FillOdeJacobian(c->A, rates, &c->model, 0, c->y, SUN_RCONST(0.01), c->weights, NULL,
                                NULL);
}

// The caller frees the result.
static Real* blocks_of(Model model) {
  Cells c = new_cells(model, model.order);
  Real* blocks = calloc(model.cells * BLOCK, sizeof(Real));
  CHECK(blocks);
  CHECK_OK(fill(&c));
  CHECK_OK(Gnomon_CopyBlocksFromDevice(c.A, blocks));
  free_cells(&c);
  return blocks;
}

TEST(a_block_depends_on_no_other_cell_nor_on_the_batch_nor_on_the_backend) {
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  Real* alone = blocks_of((Model){.cells = 1});
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_LT(fabsl((long double)(alone[ROWS + 2] / (SUN_RCONST(6e7) * state[1]) - 1)), 1e-2);
  for (GnomonOrder order = GNOMON_ORDER_BY_CELL; order <= GNOMON_ORDER_BY_SPECIES; order++) {
    const size_t cells = on_gpu() ? 700 : 10000;
    Real* batch = blocks_of((Model){cells, order, .nan_cell = 3});
    for (size_t k = 0; k < cells * BLOCK; k++)
      if (k / BLOCK != 2) CHECK_BITS(batch[k], alone[k % BLOCK]);
    CHECK_NAN(batch[2 * BLOCK + 2]);
    free(batch);
  }
  free(alone);
}

static void check_found(Cells* c) {
  CHECK_EQ(fill(c), -1);
  CHECK_REPORT("Either the vector is not ordered");
  CHECK_OK(Gnomon_GetFailure(c->y));
}

TEST(any_one_pair_of_interacting_cells_in_a_small_batch_is_found_at_once) {
  const size_t sizes[] = {2, 3, 5, 33, 256};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    Cells c = new_cells((Model){sizes[s], .coupling = SUN_RCONST(0.001)}, GNOMON_ORDER_BY_CELL);
    for (size_t pair = 0; pair < (sizes[s] < 10 ? sizes[s] * sizes[s] : 10); pair++) {
      c.model.source = sizes[s] < 10 ? pair / sizes[s] : 0;
      c.model.target = sizes[s] < 10 ? pair % sizes[s] : ((size_t)1 << pair) % sizes[s];
      describe_case("%zu cells, %zu to %zu", sizes[s], c.model.source, c.model.target);
      if (c.model.source != c.model.target) check_found(&c);
    }
    free_cells(&c);
  }
}

TEST(an_interaction_that_begins_later_is_found_too) {
  Cells c = new_cells((Model){600, .source = 3, .target = 515}, GNOMON_ORDER_BY_CELL);
  CHECK_OK(fill(&c));
  c.model.coupling = 1;
  int flag = 0;
  for (int jacobian = 0; jacobian < 40 && flag == 0; jacobian++) flag = fill(&c);
  CHECK_EQ(flag, -1);
  CHECK_REPORT("row 0 of block 515 depends on other cells");
  free_cells(&c);
}

TEST(a_vector_in_the_other_order_is_found_unless_the_test_is_off) {
  const size_t sizes[] = {2, 3, 6, 1000};
  for (size_t s = 0; s < 2 * COUNT_OF(sizes); s++) {
    describe_case("%zu cells, order %zu", sizes[s / 2], s % 2);
    Cells c =
        new_cells((Model){sizes[s / 2], .order = (GnomonOrder)(s % 2)}, (GnomonOrder)(1 - s % 2));
    check_found(&c);
    CHECK_OK(Gnomon_SetInteractionTest(c.A, SUNFALSE));
    CHECK_OK(fill(&c));
    free_cells(&c);
  }
}

TEST(noise_is_no_interaction_up_to_the_relative_error) {
  Cells c = new_cells((Model){40, .noise = 4 * SUN_UNIT_ROUNDOFF}, GNOMON_ORDER_BY_CELL);
  for (int jacobian = 0; jacobian < 5; jacobian++) CHECK_OK(fill(&c));
  c.model.noise = SUN_RCONST(1e-4);
  check_found(&c);
  CHECK_OK(Gnomon_SetJacobianRelativeError(c.A, SUN_RCONST(2e-4)));
  CHECK_OK(fill(&c));
  CHECK_NE(Gnomon_SetJacobianRelativeError(c.A, -1), 0);
  CHECK_REPORT("at least 0 and under 1");
  free_cells(&c);
}

static int idle(Real t, N_Vector y, N_Vector rate, void* calls) {
  (void)t;
  N_VProd(y, y, rate);
  N_VAddConst(rate, SUN_SMALL_REAL / SUN_UNIT_ROUNDOFF, rate);
  ++*(size_t*)calls;
  return 0;
}

TEST(a_good_batch_costs_two_more_calls_than_rows_and_one_wait) {
  Cells c = new_cells((Model){.cells = 20}, GNOMON_ORDER_BY_CELL);
  size_t calls = 0;
  CHECK_OK(Gnomon_FillOdeJacobian(c.A, idle, &calls, 0, c.y, 1, c.weights, NULL, NULL));
  const uint64_t waits = counter_of(c.y, GNOMON_COUNTER_WAITS);
  calls = 0;
  CHECK_OK(Gnomon_FillOdeJacobian(c.A, idle, &calls, 0, c.y, 1, c.weights, NULL, NULL));
  CHECK_EQ(calls, ROWS + 2);
  CHECK_EQ(counter_of(c.y, GNOMON_COUNTER_WAITS), waits + on_gpu());
  free_cells(&c);
}

TEST(an_increment_is_never_zero) {
  Cells c = new_cells((Model){.cells = 2}, GNOMON_ORDER_BY_CELL);
  size_t calls = 0;
  Real blocks[2 * BLOCK];
  CHECK_OK(Gnomon_FillOdeJacobian(c.A, idle, &calls, 0, c.y, 0, c.weights, NULL, NULL));
  CHECK_OK(Gnomon_CopyBlocksFromDevice(c.A, blocks));
  for (size_t k = 0; k < COUNT_OF(blocks); k++) CHECK(isfinite(blocks[k]));
  free_cells(&c);
}

TEST(a_recoverable_failure_stays_so_in_the_next_solve_and_sets_no_sticky_error) {
  Cells c = new_cells((Model){4, .failure = 5}, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(c.y, c.A);
  N_Vector x = N_VClone(c.y);
  for (size_t call = 1; call <= 1 + ROWS; call++) {
    CHECK_OK(fill(&c));
    CHECK_OK(SUNMatScaleAddI(-1, c.A));
    CHECK_OK(SUNLinSolSetup(lu, c.A));
    c.model.failing_call = c.model.calls + call;
    CHECK_EQ(fill(&c), 5);
    CHECK_EQ(c.model.calls, c.model.failing_call);
    CHECK_EQ(SUNLinSolSolve(lu, c.A, x, c.y, 0), SUNLS_PACKAGE_FAIL_REC);
    CHECK_OK(Gnomon_GetFailure(c.y));
  }
  c.model.failing_call = c.model.calls + 2 + ROWS;  // in the test, which goes further from y
  CHECK_OK(fill(&c));
  CHECK_OK(SUNLinSolFree(lu));
  DESTROY(x);
  free_cells(&c);
}

TEST(a_matrix_serves_one_vector_after_another_on_its_stream) {
  Cells c = new_cells((Model){.cells = 4}, GNOMON_ORDER_BY_CELL);
  DESTROY(c.y);
  for (int box = 0; box < 4; box++) {
    if (box % 2 == 0) c.y = new_ramp(4 * ROWS, 0, 0);
    cudaStream_t stream = on_gpu() ? new_stream() : NULL;
    CHECK_OK(Gnomon_SetStream(c.y, stream));
    start(&c);
    CHECK_OK(fill(&c));
    if (box % 2 == 1) DESTROY(c.y);
    if (stream) CHECK_OK(cudaStreamDestroy(stream));
  }
  c.y = NULL;
  free_cells(&c);
}

static int squares(N_Vector u, N_Vector f, void* data) {
  (void)data;
  N_VProd(u, u, f);
  return 0;
}

static int rate_minus_squares(Real t, N_Vector y, N_Vector rate, N_Vector f, void* data) {
  (void)t, (void)squares(y, f, data);
  N_VLinearSum(1, rate, -1, f, f);
  return 0;
}

// The quotient of u^2 is 2 u + the increment, and all these numbers are exact.
TEST(the_relative_error_sets_the_increments_of_a_system_and_of_a_dae) {
  N_Vector u = new_ramp(2, 4, 0);
  N_Vector weights = new_ramp(2, 1024, 0);
  SUNMatrix A = Gnomon_NewBlockMatrix(u, 1, GNOMON_ORDER_BY_CELL);
  Real blocks[2];
  CHECK_OK(Gnomon_SetJacobianRelativeError(A, (Real)1 / 256));
  CHECK_OK(Gnomon_FillSystemJacobian(A, squares, NULL, u, weights, NULL));
  CHECK_OK(Gnomon_CopyBlocksFromDevice(A, blocks));
  CHECK_EQ(blocks[1], 8.25);
  CHECK_OK(Gnomon_FillDaeJacobian(A, rate_minus_squares, NULL, 0, u, u, 16, -2, weights, NULL));
  CHECK_OK(Gnomon_CopyBlocksFromDevice(A, blocks));
  CHECK_EQ(blocks[1], 16 - 7.5);
  SUNMatDestroy(A);
  DESTROY(u, weights);
}

TEST(bad_arguments_are_named_before_the_function_is_called) {
  Cells c = new_cells((Model){.cells = 2}, GNOMON_ORDER_BY_CELL);
  N_Vector other = new_ramp(5, 1, 0);
  CHECK_EQ(Gnomon_FillOdeJacobian(NULL, rates, &c.model, 0, c.y, 1, c.weights, NULL, NULL), -1);
  CHECK_PRINTED("the matrix is NULL");
  CHECK_EQ(Gnomon_FillOdeJacobian(c.A, NULL, &c.model, 0, c.y, 1, c.weights, NULL, NULL), -1);
  CHECK_REPORT("the function is NULL");
  CHECK_EQ(Gnomon_FillOdeJacobian(c.A, rates, &c.model, 0, c.y, (Real)NAN, c.weights, NULL, NULL),
           -1);
  CHECK_REPORT("not finite");
  CHECK_EQ(Gnomon_FillOdeJacobian(c.A, rates, &c.model, 0, c.y, 1, NULL, NULL, NULL), -1);
  CHECK_REPORT("the vector of weights is NULL");
  CHECK_EQ(Gnomon_FillOdeJacobian(c.A, rates, &c.model, 0, c.y, 1, c.weights, NULL, other), -1);
  CHECK_REPORT("the vector of constraints has length 5, but the matrix needs 6");
  CHECK_EQ(c.model.calls, 0);
  DESTROY(other);
  free_cells(&c);
}
