// What idle cells do to the accuracy and the cost of active ones in the same batch, under both
// error norms. It counts and does not time, so it uses the host backend, which gives a GPU's bits.
//
// A cell is Robertson's kinetics. An idle one is at equilibrium, and active cell k reacts k + 1
// times as fast as the textbook's.
#include <cvode/cvode.h>
#include <gnomon/blocks.h>
#include <math.h>
#include <stdlib.h>

#include "machine.h"

enum { SPECIES = 3, OUTPUTS = 40, MOST_ACTIVE = 16 };

typedef struct {
  Real relative, absolute;
} Tolerances;

static const Tolerances usual = {SUN_RCONST(1e-6), SUN_RCONST(1e-10)};
static const Tolerances tight = {SUN_RCONST(1e-12), SUN_RCONST(1e-17)};

typedef struct {
  size_t cells, active;  // the active ones come first
  GnomonErrorNorm norm;
} Batch;

typedef struct {
  long steps, evaluations;
  Real values[OUTPUTS][MOST_ACTIVE * SPECIES];  // of the active cells
} Solution;

// ---- The problem

typedef struct {
  Real slow, medium, fast;
} RateConstants;

static RateConstants constants_of(const Batch* batch, size_t cell) {
  const Real speed = cell < batch->active ? (Real)(cell + 1) : 1;
  return (RateConstants){speed * SUN_RCONST(0.04), speed * SUN_RCONST(1e4),
                         speed * SUN_RCONST(3e7)};
}

static int rates(Real t, N_Vector state, N_Vector result, void* data) {
  (void)t;
  const Batch* batch = data;
  const Real* y = array_of(state);
  Real* f = array_of(result);
  for (size_t cell = 0; cell < batch->cells; cell++, y += SPECIES, f += SPECIES) {
    const RateConstants k = constants_of(batch, cell);
    f[0] = k.medium * y[1] * y[2] - k.slow * y[0];
    f[2] = k.fast * y[1] * y[1];
    f[1] = -f[0] - f[2];
  }
  return 0;
}

static int jacobian(Real t, N_Vector state, N_Vector f, SUNMatrix A, void* data, N_Vector spare_1,
                    N_Vector spare_2, N_Vector spare_3) {
  (void)t, (void)f, (void)spare_1, (void)spare_2, (void)spare_3;
  const Batch* batch = data;
  const Real* y = array_of(state);
  Real* column = Gnomon_GetBlockValues(A);
  for (size_t cell = 0; cell < batch->cells; cell++, y += SPECIES) {
    const RateConstants k = constants_of(batch, cell);
    const Real first_row[] = {-k.slow, k.medium * y[2], k.medium * y[1]};
    const Real last_row[] = {0, 2 * k.fast * y[1], 0};
    for (size_t j = 0; j < SPECIES; j++, column += SPECIES) {
      column[0] = first_row[j];
      column[1] = -first_row[j] - last_row[j];
      column[2] = last_row[j];
    }
  }
  return 0;
}

static N_Vector new_state(const Batch* batch) {
  N_Vector y = N_VNew_Cuda((sunindextype)(batch->cells * SPECIES), sunctx);
  if (!y) die("cannot make a vector");
  MUST(Gnomon_SetErrorNorm(y, batch->norm));
  N_VConst(0, y);
  Real* values = array_of(y);
  for (size_t cell = 0; cell < batch->cells; cell++)
    values[cell * SPECIES + (cell < batch->active ? 0 : SPECIES - 1)] = 1;
  return y;
}

// There are five outputs in each decade, up to t = 1000.
static Solution solve(Batch batch, Tolerances tolerances) {
  N_Vector y = new_state(&batch);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, SPECIES, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(y, A);
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  MUST(CVodeInit(cvode, rates, 0, y));
  MUST(CVodeSetUserData(cvode, &batch));
  MUST(CVodeSStolerances(cvode, tolerances.relative, tolerances.absolute));
  MUST(CVodeSetMaxNumSteps(cvode, -1));
  MUST(CVodeSetLinearSolver(cvode, lu, A));
  MUST(CVodeSetJacFn(cvode, jacobian));

  Solution solution = {0};
  for (int output = 0; output < OUTPUTS; output++) {
    Real t = 0;
    MUST(CVode(cvode, (Real)pow(10, 3 - (OUTPUTS - 1 - output) / 5.0), y, &t, CV_NORMAL));
    const Real* values = array_of(y);
    for (size_t i = 0; i < batch.active * SPECIES; i++) solution.values[output][i] = values[i];
  }
  MUST(Gnomon_GetFailure(y));
  MUST(CVodeGetNumSteps(cvode, &solution.steps));
  MUST(CVodeGetNumRhsEvals(cvode, &solution.evaluations));
  CVodeFree(&cvode);
  MUST(SUNLinSolFree(lu));
  SUNMatDestroy(A);
  N_VDestroy(y);
  return solution;
}

// ---- The tables

static Solution reference_for(size_t active) {
  return solve((Batch){active, active, GNOMON_ERROR_NORM_RMS}, tight);
}

// The largest error of any active unknown at any output, in tolerances.
static double worst_error(const Solution* solution, const Solution* reference) {
  double worst = 0;
  for (size_t output = 0; output < OUTPUTS; output++) {
    for (size_t i = 0; i < COUNT_OF(solution->values[0]); i++) {
      const double exact = (double)reference->values[output][i];
      const double error = fabs((double)solution->values[output][i] - exact);
      if (isnan(error)) die("a solution is not a number");
      worst = fmax(worst, error / ((double)usual.relative * fabs(exact) + (double)usual.absolute));
    }
  }
  return worst;
}

static void print_accuracy(void) {
  puts(
      "| Cells | Steps, RMS norm | Worst error | Steps, max norm | Worst error |\n"
      "|--:|--:|--:|--:|--:|");
  const size_t sizes[] = {1, 1024, 32768};
  const Solution reference = reference_for(1);
  double alone = 0;
  for (size_t k = 0; k < COUNT_OF(sizes); k++) {
    const Solution rms = solve((Batch){sizes[k], 1, GNOMON_ERROR_NORM_RMS}, usual);
    const Solution max = solve((Batch){sizes[k], 1, GNOMON_ERROR_NORM_MAX}, usual);
    const double error = worst_error(&max, &reference);
    printf("| %zu | %ld | %.1f | %ld | %.1f |\n", sizes[k], rms.steps,
           worst_error(&rms, &reference), max.steps, error);
    if (k == 0) alone = error;
    if (error != alone) die("idle cells changed an active one under the max norm");
  }
}

static void print_cost_of(const char* batches, Batch with_active, size_t idle_apart,
                          const Solution* reference) {
  const Solution solution = solve(with_active, usual);
  long work = solution.evaluations * (long)with_active.cells;
  if (idle_apart > 0)
    work += solve((Batch){idle_apart, 0, with_active.norm}, usual).evaluations * (long)idle_apart;
  printf("| %s | %s | %ld | %.1f |\n", batches,
         with_active.norm == GNOMON_ERROR_NORM_RMS ? "RMS" : "max", work,
         worst_error(&solution, reference));
}

static void print_cost(void) {
  enum { CELLS = 1024 };
  puts("| Batches | Norm | Evaluations times cells | Worst error |\n|---|---|--:|--:|");
  const Solution reference = reference_for(MOST_ACTIVE);
  for (GnomonErrorNorm norm = GNOMON_ERROR_NORM_RMS; norm <= GNOMON_ERROR_NORM_MAX; norm++) {
    print_cost_of("One", (Batch){CELLS, MOST_ACTIVE, norm}, 0, &reference);
    print_cost_of("Active and idle apart", (Batch){MOST_ACTIVE, MOST_ACTIVE, norm},
                  CELLS - MOST_ACTIVE, &reference);
  }
}

int main(void) {
  if (sizeof(Real) < sizeof(double)) die("the reference solutions need double precision");
  MUST(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  open_machine();
  puts("One active cell among idle ones. Errors are in tolerances.\n");
  print_accuracy();
  puts("\n16 active cells among 1,024.\n");
  print_cost();
  close_machine();
  return EXIT_SUCCESS;
}
