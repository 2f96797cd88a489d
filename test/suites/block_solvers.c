// SUNDIALS's solvers on the block matrix, with its Jacobian by difference quotients. Each is
// compared with the same solver on the serial vector, with the dense matrix and its own difference
// quotients, on each cell alone.
#include <arkode/arkode_arkstep.h>
#include <cvode/cvode.h>
#include <gnomon/block_jacobian.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include "support/vectors.h"

#define ARK GNOMON_ARKODE_NAME

enum { ROWS = 3, CELLS = 4, LENGTH = ROWS * CELLS };

typedef struct {
  bool dense;
  size_t first_cell, cells;
  GnomonOrder order;
  N_Vector y, constraints;
  SUNMatrix A;
  SUNLinearSolver lu;
  size_t evaluations;
  int flag;                          // for the callbacks to return
  bool violated;                     // a callback saw a positive value of the last species
  Real jacobian[CELLS][ROWS][ROWS];  // that the first setup got
  size_t setups;
  int (*real_setup)(SUNLinearSolver, SUNMatrix);
} Run;

static Run* current;

static size_t at(const Run* run, size_t cell, size_t i) {
  return run->order == GNOMON_ORDER_BY_CELL ? cell * ROWS + i : i * run->cells + cell;
}

static void get(const Run* run, N_Vector v, Real* values) {
  if (!run->dense) CHECK_OK(N_VBufPack(v, values));
  for (size_t i = 0; run->dense && i < ROWS; i++) values[i] = N_VGetArrayPointer(v)[i];
}

static void put(const Run* run, N_Vector v, Real* values) {
  if (!run->dense) CHECK_OK(N_VBufUnpack(v, values));
  for (size_t i = 0; run->dense && i < ROWS; i++) N_VGetArrayPointer(v)[i] = values[i];
}

// Robertson's reactions, slowed down and different in each cell. The last species is stored with
// its sign changed and starts at 0, so the usual increment would break its constraint.
static int rhs(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t;
  Run* run = data;
  Real in[LENGTH] = {0};
  Real out[LENGTH] = {0};
  get(run, y, in);
  for (size_t cell = 0; cell < run->cells; cell++) {
    const Real a = in[at(run, cell, 0)];
    const Real b = in[at(run, cell, 1)];
    const Real c = -in[at(run, cell, 2)];
    const Real first = (Real)(1 + run->first_cell + cell) * a - 10 * b * c;
    const Real second = 300 * b * b;
    out[at(run, cell, 0)] = -first;
    out[at(run, cell, 1)] = first - second;
    out[at(run, cell, 2)] = -second;
    run->violated |= c < 0 && run->setups == 0;
  }
  put(run, rate, out);
  run->evaluations++;
  return run->evaluations > 1 ? run->flag : 0;
}

static int residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* data) {
  const int flag = rhs(t, y, r, data);
  N_VLinearSum(1, rate, -1, r, r);
  return flag;
}

// One backward Euler step of length 1 from 0.01.
static int equations(N_Vector u, N_Vector r, void* data) {
  const int flag = rhs(0, u, r, data);
  N_VLinearSum(1, u, -1, r, r);
  N_VAddConst(r, -SUN_RCONST(0.01), r);
  return flag;
}

static int note_matrix_and_set_up(SUNLinearSolver lu, SUNMatrix A) {
  Run* run = current;
  if (run->setups++ == 0 && !run->dense)
    CHECK_OK(Gnomon_CopyBlocksFromDevice(A, &run->jacobian[0][0][0]));
  if (run->setups == 1 && run->dense)
    memcpy(run->jacobian[0], SUNDenseMatrix_Data(A), sizeof run->jacobian[0]);
  return run->real_setup(lu, A);
}

static void start(Run* run) {
  current = run;
  run->y = run->dense ? N_VNew_Serial(ROWS, sunctx) : N_VNew_Cuda(LENGTH, sunctx);
  run->constraints = N_VClone(run->y);
  run->A = run->dense ? SUNDenseMatrix(ROWS, ROWS, sunctx)
                      : Gnomon_NewBlockMatrix(run->y, ROWS, run->order);
  run->lu =
      run->dense ? SUNLinSol_Dense(run->y, run->A, sunctx) : Gnomon_NewBlockLU(run->y, run->A);
  run->real_setup = run->lu->ops->setup;
  run->lu->ops->setup = note_matrix_and_set_up;
  Real values[LENGTH] = {0};
  Real constraints[LENGTH] = {0};
  for (size_t cell = 0; cell < run->cells; cell++) {
    values[at(run, cell, 0)] = 1;
    constraints[at(run, cell, 2)] = -1;
  }
  put(run, run->y, values);
  put(run, run->constraints, constraints);
}

static void finish(const Run* run) {
  CHECK_OK(SUNLinSolFree(run->lu));
  SUNMatDestroy(run->A);
  N_VDestroy(run->y);
  N_VDestroy(run->constraints);
}

// ---- The solvers

static const Real relative = SUN_RCONST(1e-6);
static const Real absolute = SUN_RCONST(1e-9);
static const Real first_step = SUN_RCONST(1e-6);

static int with_cvode(Run* run) {
  Real t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, rhs, 0, run->y));
  CHECK_OK(CVodeSetUserData(cvode, run));
  CHECK_OK(CVodeSStolerances(cvode, relative, absolute));
  CHECK_OK(CVodeSetInitStep(cvode, first_step));
  CHECK_OK(CVodeSetConstraints(cvode, run->constraints));
  CHECK_OK(CVodeSetLinearSolver(cvode, run->lu, run->A));
  if (!run->dense) CHECK_OK(Gnomon_CVodeUseBlockJacobian(cvode, run->A, rhs, run->constraints));
  const int flag = CVode(cvode, SUN_RCONST(0.1), run->y, &t, CV_NORMAL);

  long own = 0;
  long jacobians = 0;
  CHECK_OK(CVodeGetNumRhsEvals(cvode, &own));
  CHECK_OK(CVodeGetNumJacEvals(cvode, &jacobians));
  // The first test for interaction takes four halves, and each later one takes one.
  if (flag == 0)
    CHECK_EQ(run->evaluations, own + (run->dense ? jacobians * ROWS : jacobians * (ROWS + 2) + 3));
  CVodeFree(&cvode);
  return flag;
}

static int twice_the_identity(Real t, SUNMatrix M, void* data, N_Vector a, N_Vector b, N_Vector c) {
  (void)t, (void)data, (void)a, (void)b, (void)c;
  return SUNMatZero(M) != 0 || SUNMatScaleAddI(0, M) != 0 || SUNMatScaleAddI(1, M) != 0;
}

static int with_arkode_and_a_mass_matrix(Run* run) {
  Real t = 0;
  SUNMatrix M = SUNMatClone(run->A);
  SUNLinearSolver mass_lu =
      run->dense ? SUNLinSol_Dense(run->y, M, sunctx) : Gnomon_NewBlockLU(run->y, M);
  void* arkode = ARKStepCreate(NULL, rhs, 0, run->y, sunctx);
  CHECK_OK(ARK(SetUserData)(arkode, run));
  CHECK_OK(ARK(SStolerances)(arkode, relative, absolute));
  CHECK_OK(ARK(SetInitStep)(arkode, first_step));
  CHECK_OK(ARK(SetConstraints)(arkode, run->constraints));
  CHECK_OK(ARK(SetLinearSolver)(arkode, run->lu, run->A));
  CHECK_OK(ARK(SetMassLinearSolver)(arkode, mass_lu, M, SUNFALSE));
  CHECK_OK(ARK(SetMassFn)(arkode, twice_the_identity));
  if (!run->dense) CHECK_OK(Gnomon_ARKodeUseBlockJacobian(arkode, run->A, rhs, run->constraints));
  const int flag = ARK(Evolve)(arkode, SUN_RCONST(0.1), run->y, &t, ARK_NORMAL);
  ARK(Free)(&arkode);
  CHECK_OK(SUNLinSolFree(mass_lu));
  SUNMatDestroy(M);
  return flag;
}

static int with_ida(Run* run) {
  Real t = 0;
  N_Vector rate = N_VClone(run->y);
  CHECK_OK(rhs(0, run->y, rate, run));
  void* ida = IDACreate(sunctx);
  CHECK_OK(IDAInit(ida, residual, 0, run->y, rate));
  CHECK_OK(IDASetUserData(ida, run));
  CHECK_OK(IDASStolerances(ida, relative, absolute));
  CHECK_OK(IDASetInitStep(ida, first_step));
  CHECK_OK(IDASetConstraints(ida, run->constraints));
  CHECK_OK(IDASetLinearSolver(ida, run->lu, run->A));
  if (!run->dense) CHECK_OK(Gnomon_IDAUseBlockJacobian(ida, run->A, residual, run->constraints));
  const int flag = IDASolve(ida, SUN_RCONST(0.1), &t, run->y, rate, IDA_NORMAL);
  IDAFree(&ida);
  N_VDestroy(rate);
  return flag;
}

// KINSOL's own quotients ignore constraints, so this has none.
static int with_kinsol(Run* run) {
  N_Vector scale = N_VClone(run->y);
  N_VConst(2, scale);
  N_VConst(-SUN_RCONST(0.001), run->y);
  void* kinsol = KINCreate(sunctx);
  CHECK_OK(KINInit(kinsol, equations, run->y));
  CHECK_OK(KINSetUserData(kinsol, run));
  CHECK_OK(KINSetFuncNormTol(kinsol, absolute));
  CHECK_OK(KINSetMaxSetupCalls(kinsol, 1));
  CHECK_OK(KINSetLinearSolver(kinsol, run->lu, run->A));
  if (!run->dense) CHECK_OK(Gnomon_KINUseBlockJacobian(kinsol, run->A, equations, NULL, scale));
  const int flag = KINSol(kinsol, run->y, KIN_NONE, scale, scale);
  KINFree(&kinsol);
  N_VDestroy(scale);
  return flag;
}

// ---- The tests

static void run_to_the_end(int (*solve)(Run*), Run* run, Real* answer) {
  start(run);
  CHECK_OK(solve(run));
  get(run, run->y, answer);
  finish(run);
}

static void compare_with_dense(int (*solve)(Run*)) {
  for (GnomonOrder order = GNOMON_ORDER_BY_CELL; order <= GNOMON_ORDER_BY_SPECIES; order++) {
    Run batch = {.cells = CELLS, .order = order};
    Real answer[LENGTH];
    run_to_the_end(solve, &batch, answer);
    CHECK(!batch.violated);
    for (size_t cell = 0; cell < CELLS; cell++) {
      describe_case("order %d, cell %zu", (int)order, cell);
      Run alone = {.dense = true, .first_cell = cell, .cells = 1};
      Real expected[ROWS];
      run_to_the_end(solve, &alone, expected);
      for (size_t i = 0; i < ROWS; i++)
        CHECK_LT(fabs(answer[at(&batch, cell, i)] - expected[i]), 1e-5);
      // The quotients of the squared terms differ by far more if the increments do.
      for (size_t k = 0; k < (size_t)ROWS * ROWS; k++) {
        const Real dense = alone.jacobian[0][k / ROWS][k % ROWS];
        CHECK_LE(fabs(batch.jacobian[cell][k / ROWS][k % ROWS] - dense), 1e-10 * fabs(dense));
      }
    }
  }
}

TEST(cvode_gets_the_dense_jacobian_for_a_right_hand_side_for_each_row) {
  compare_with_dense(with_cvode);
}
TEST(arkode_gets_the_dense_jacobian_and_takes_a_block_mass_matrix) {
  compare_with_dense(with_arkode_and_a_mass_matrix);
}
TEST(ida_gets_the_dense_jacobian) { compare_with_dense(with_ida); }
TEST(kinsol_gets_the_dense_jacobian) { compare_with_dense(with_kinsol); }

static GnomonSystemJacobianFn attached;

static int take_jacobian(void* solver, GnomonSystemJacobianFn jacobian) {
  (void)solver;
  attached = jacobian;
  return 0;
}

TEST(the_jacobian_passes_on_the_function_s_failure_and_refuses_another_matrix) {
  Run run = {.cells = CELLS, .flag = 5};
  start(&run);
  N_Vector* v = N_VCloneVectorArray(3, run.y);
  CHECK_OK(N_VConstVectorArray(3, 1, v));
  CHECK_NE(Gnomon_AttachSystemJacobian(&run, run.A, NULL, NULL, v[0], take_jacobian), 0);
  CHECK_REPORT("the solver or a function is NULL");
  CHECK_NE(Gnomon_AttachSystemJacobian(&run, run.A, equations, NULL, NULL, take_jacobian), 0);
  CHECK_REPORT("the scale is NULL");
  CHECK_OK(
      Gnomon_AttachSystemJacobian(&run, run.A, equations, run.constraints, v[0], take_jacobian));
  CHECK_EQ(attached(run.y, v[0], run.A, &run, v[1], v[2]), 5);
  CHECK_EQ(run.evaluations, 2);

  SUNMatrix clone = SUNMatClone(run.A);
  CHECK_EQ(attached(run.y, v[0], clone, &run, v[1], v[2]), -1);
  CHECK_REPORT("not the one that this Jacobian was turned on for");
  SUNMatDestroy(clone);
  N_VDestroyVectorArray(v, 3);
  finish(&run);
}
