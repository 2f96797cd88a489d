// The low-synchronisation GMRES on systems that make Gram-Schmidt lose orthogonality. Only the true
// residual counts, which is computed in extended precision.
#include <pthread.h>
#include <stdio.h>

#include "support/spgmr.h"
#include "support/vectors.h"

enum { N = 48, SYSTEMS = 2000 };
typedef Real Matrix[N][N];

// From 0 to 1.
static double fraction(void) { return (double)(random_bits() >> 11) * 0x1p-53; }

// ---- The matrices. `condition` is roughly the condition number, where the family has a choice.

static double graded(int i, double condition) { return pow(condition, -(double)i / (N - 1)); }

static double graded_diagonal(int i, int j, double condition) {
  return i == j ? graded(i, condition) : 0;
}

static double few_outliers(int i, int j, double condition) {
  return i != j ? 0 : i < 4 ? condition / pow(8, i) : 1 + fraction() / 2;
}

static double one_tiny_eigenvalue(int i, int j, double condition) {
  return i != j ? 0 : i == 0 ? 1 / condition : 1 + fraction();
}

static double singular(int i, int j, double condition) {
  return one_tiny_eigenvalue(i, j, condition * (double)INFINITY);
}

// The first product lies almost wholly in the span of the basis.
static double near_identity(int i, int j, double condition) {
  return (i == j) + (fraction() - 0.5) / condition;
}

static double kahan(int i, int j, double condition) {
  const double sine = graded(1, sqrt(condition));
  return j < i ? 0 : pow(sine, i) * (i == j ? 1 : -sqrt(1 - sine * sine));
}

static double jordan_block(int i, int j, double condition) {
  return i == j ? 1 : j == i + 1 ? 1 / graded(1, condition) : 0;
}

typedef enum { AS_IT_IS, SAME_EIGENVALUES, SAME_SINGULAR_VALUES } Mixing;

static const struct {
  double (*entry)(int i, int j, double condition);
  Mixing mixing;
} families[] = {{graded_diagonal, SAME_EIGENVALUES},
                {graded_diagonal, SAME_SINGULAR_VALUES},
                {few_outliers, SAME_EIGENVALUES},
                {few_outliers, AS_IT_IS},
                {one_tiny_eigenvalue, SAME_EIGENVALUES},
                {singular, SAME_EIGENVALUES},
                {near_identity, AS_IT_IS},
                {kahan, AS_IT_IS},
                {jordan_block, AS_IT_IS}};

static void rotate(Real* a, Real* b, double cosine, double sine) {
  const double first = (double)*a;
  *a = (Real)(cosine * first + sine * (double)*b);
  *b = (Real)(cosine * (double)*b - sine * first);
}

static void draw_matrix(Matrix a, size_t family, double condition) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) a[i][j] = (Real)families[family].entry(i, j, condition);
  const Mixing mixing = families[family].mixing;
  for (size_t turn = 0; mixing != AS_IT_IS && turn < 3 * (size_t)N; turn++) {
    const size_t p = turn % N;
    const size_t q = (p + 1 + random_below(N - 1)) % N;
    const double rows = 6 * fraction();
    const double columns = mixing == SAME_EIGENVALUES ? rows : 6 * fraction();
    for (size_t k = 0; k < N; k++) rotate(&a[p][k], &a[q][k], cos(rows), sin(rows));
    for (size_t k = 0; k < N; k++) rotate(&a[k][p], &a[k][q], cos(columns), sin(columns));
  }
}

static int multiply(void* matrix, N_Vector x, N_Vector product) {
  const Real* a = matrix;
  const Real* in = N_VGetArrayPointer(x);
  Real* out = N_VGetArrayPointer(product);
  for (size_t i = 0; i < N; i++) {
    Real sum = 0;
    for (size_t j = 0; j < N; j++) sum += a[i * N + j] * in[j];
    out[i] = sum;
  }
  return 0;
}

static long double true_residual(Matrix a, N_Vector x, N_Vector b) {
  const Real* solution = N_VGetArrayPointer(x);
  long double square = 0;
  for (size_t i = 0; i < N; i++) {
    long double r = (long double)N_VGetArrayPointer(b)[i];
    for (size_t j = 0; j < N; j++) r -= (long double)a[i][j] * (long double)solution[j];
    square += r * r;
  }
  return sqrtl(square);
}

typedef struct {
  int solved, falsely_claimed;
} Score;

static void attempt(SUNLinearSolver gmres, Matrix a, N_Vector x, N_Vector b, Real tolerance,
                    Score* score) {
  if (solve_from_zero(gmres, x, b, tolerance).code == 0) {
    const long double excess = true_residual(a, x, b) / (long double)tolerance;
    score->solved += excess <= 2;
    score->falsely_claimed += !(excess <= 10);
  }
  CHECK_OK(SUNLinSolFree(gmres));
}

TEST(it_solves_as_many_hard_systems_as_spgmr_and_claims_no_others) {
  static Matrix a;
  N_Vector x = N_VNew_Cuda(N, sunctx);
  N_Vector b = N_VClone(x);
  Score ours = {0};
  Score theirs = {0};
  for (size_t k = 0; k < SYSTEMS; k++) {
    draw_matrix(a, k % COUNT_OF(families),
                pow((double)SUN_UNIT_ROUNDOFF, -0.1 - 0.85 * fraction()));
    for (size_t i = 0; i < N; i++) N_VGetArrayPointer(b)[i] = random_value();
    const Real tolerance = (Real)pow((double)SUN_UNIT_ROUNDOFF, 0.9 * fraction());
    const int depth = N >> (k % 4);
    const GmresSettings settings = {
        .depth = depth, .restarts = 2 * N / depth - 1, .data = a, .multiply = multiply};
    attempt(new_low_sync_gmres(x, settings), a, x, b, tolerance, &ours);
#ifdef SUNDIALS_DOUBLE_PRECISION
    attempt(new_spgmr(x, settings), a, x, b, tolerance, &theirs);
#endif
  }
  printf("  solved %d and falsely claimed %d; SPGMR, in double precision only, %d and %d\n",
         ours.solved, ours.falsely_claimed, theirs.solved, theirs.falsely_claimed);
  CHECK_EQ(ours.falsely_claimed, 0);
  CHECK_GT(4 * ours.solved, SYSTEMS);
  CHECK_GE(ours.solved, 0.95 * theirs.solved);
  DESTROY(x, b);
}

// ---- A cyclic shift makes no progress at all until the basis spans the whole space.

enum { DEEP = 2000, STACK_BYTES = 128 * 1024 };

static int shift(void* data, N_Vector x, N_Vector product) {
  (void)data;
  const Real* in = N_VGetArrayPointer(x);
  Real* out = N_VGetArrayPointer(product);
  for (size_t i = 0; i < DEEP; i++) out[(i + 1) % DEEP] = in[i];
  return 0;
}

typedef struct {
  SUNLinearSolver gmres;
  N_Vector x, b;
  int code;
} Job;

static void* run_job(void* argument) {
  Job* job = argument;
  job->code = job->gmres->ops->solve(job->gmres, NULL, job->x, job->b, SUN_RCONST(1e-2));
  return NULL;
}

// The solve gets the least stack that every system allows a thread.
static GmresOutcome solve_shift(int depth, Real* last) {
  N_Vector x = new_ramp(DEEP, 0, 0);
  N_Vector b = new_ramp(DEEP, 0, 0);
  set_element(b, 0, 1);
  SUNLinearSolver gmres = new_low_sync_gmres(x, (GmresSettings){.depth = depth, .multiply = shift});
  Job job = {gmres, x, b, 0};
  pthread_attr_t small_stack;
  pthread_t thread = 0;
  CHECK_OK(pthread_attr_init(&small_stack));
  CHECK_OK(pthread_attr_setstacksize(&small_stack, STACK_BYTES));
  CHECK_OK(pthread_create(&thread, &small_stack, run_job, &job));
  CHECK_OK(pthread_join(thread, NULL));
  CHECK_OK(pthread_attr_destroy(&small_stack));
  const GmresOutcome outcome = {
      .code = job.code, .iterations = ((SUNLinearSolverContent_SPGMR)gmres->content)->numiters};
  *last = N_VGetArrayPointer(x)[DEEP - 1];
  CHECK_EQ(N_VL1Norm(x), *last);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(x, b);
  return outcome;
}

TEST(no_progress_is_a_failure) {
  Real last = 0;
  CHECK_EQ(solve_shift(5, &last).code, SUNLS_CONV_FAIL);
  CHECK_EQ(last, 0);
}

TEST(a_depth_in_the_thousands_works) {
  Real last = 0;
  const GmresOutcome outcome = solve_shift(DEEP, &last);
  CHECK_OK(outcome.code);
  CHECK_EQ(outcome.iterations, DEEP);
  CHECK_LT(fabs((double)last - 1), 1e-4);
}
