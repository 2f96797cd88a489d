// What a Jacobian function must find out from its solver: the user data, the residual weights, and
// whether the matrix still serves that solver.
#include <arkode/arkode_arkstep.h>
#include <arkode/arkode_mristep.h>
#include <cvode/cvode.h>
#include <gnomon/block_jacobian.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>
#include <stdlib.h>

#include "support/vectors.h"

#define ARK GNOMON_ARKODE_NAME

typedef struct {
  Real speed;
  bool is_retired;
  void* ida;              // whose Jacobians are counted, or NULL
  long failing_jacobian;  // in which the function fails once
} Decay;

static int decay_rates(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t;
  Decay* decay = data;
  CHECK(!decay->is_retired);
  N_VScale(-decay->speed, y, rate);
  long jacobians = 0;
  if (decay->ida) CHECK_OK(IDAGetNumJacEvals(decay->ida, &jacobians));
  if (!decay->ida || jacobians != decay->failing_jacobian) return 0;
  decay->ida = NULL;
  return 1;
}

static int decay_residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* data) {
  const int flag = decay_rates(t, y, r, data);
  N_VLinearSum(1, rate, -1, r, r);
  return flag;
}

// Its root is 1 / speed.
static int decay_system(N_Vector u, N_Vector r, void* data) {
  const int flag = decay_rates(0, u, r, data);
  N_VAddConst(r, 1, r);
  return flag;
}

typedef struct {
  N_Vector y, other;
  SUNMatrix A;
  SUNLinearSolver lu;
  Real t;
} Problem;

static const Real tolerance = SUN_RCONST(1e-5);

static Problem new_problem(void) {
  Problem p = {new_ramp(4, 1, 0), .other = new_ramp(4, 1, 0)};
  p.A = Gnomon_NewBlockMatrix(p.y, 2, GNOMON_ORDER_BY_CELL);
  p.lu = Gnomon_NewBlockLU(p.y, p.A);
  return p;
}

static void check_and_free(const Problem* p, double expected) {
  CHECK_LT(fabs((double)N_VMaxNorm(p->y) / expected - 1), 1e-3);
  CHECK_OK(SUNLinSolFree(p->lu));
  SUNMatDestroy(p->A);
  DESTROY(p->y, p->other);
}

static void* new_cvode(const Problem* p, Decay* decay) {
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, decay_rates, 0, p->y));
  CHECK_OK(CVodeSetUserData(cvode, decay));
  CHECK_OK(CVodeSStolerances(cvode, tolerance, 0));
  CHECK_OK(CVodeSetLinearSolver(cvode, p->lu, p->A));
  CHECK_OK(Gnomon_CVodeUseBlockJacobian(cvode, p->A, decay_rates, NULL));
  return cvode;
}

static void* new_ida(const Problem* p, Decay* decay) {
  void* ida = IDACreate(sunctx);
  N_VScale(-decay->speed, p->y, p->other);
  CHECK_OK(IDAInit(ida, decay_residual, 0, p->y, p->other));
  CHECK_OK(IDASetUserData(ida, decay));
  CHECK_OK(IDASStolerances(ida, tolerance, 0));
  CHECK_OK(IDASetLinearSolver(ida, p->lu, p->A));
  CHECK_OK(Gnomon_IDAUseBlockJacobian(ida, p->A, decay_residual, NULL));
  return ida;
}

static void* new_arkode(const Problem* p, Decay* decay) {
  void* arkode = ARKStepCreate(NULL, decay_rates, 0, p->y, sunctx);
  CHECK_OK(ARK(SetUserData)(arkode, decay));
  CHECK_OK(ARK(SStolerances)(arkode, tolerance, 0));
  CHECK_OK(ARK(SetLinearSolver)(arkode, p->lu, p->A));
  CHECK_OK(Gnomon_ARKodeUseBlockJacobian(arkode, p->A, decay_rates, NULL));
  return arkode;
}

// ---- User data

TEST(cvode_passes_its_present_user_data) {
  Problem p = new_problem();
  Decay decays[] = {{.speed = 1}, {.speed = 1}};
  void* cvode = new_cvode(&p, &decays[0]);
  CHECK_OK(CVodeSetJacEvalFrequency(cvode, 1));
  CHECK_OK(CVodeSetLSetupFrequency(cvode, 1));
  CHECK_OK(CVode(cvode, SUN_RCONST(0.1), p.y, &p.t, CV_NORMAL));
  CHECK_OK(CVodeSetUserData(cvode, &decays[1]));
  decays[0].is_retired = true;
  CHECK_OK(CVode(cvode, 1, p.y, &p.t, CV_NORMAL));
  CVodeFree(&cvode);
  check_and_free(&p, exp(-1));
}

TEST(ida_passes_its_present_user_data) {
  Problem p = new_problem();
  Decay decays[] = {{.speed = 1}, {.speed = 1}};
  void* ida = new_ida(&p, &decays[0]);
  CHECK_OK(IDASolve(ida, 1, &p.t, p.y, p.other, IDA_ONE_STEP));
  CHECK_OK(IDASetUserData(ida, &decays[1]));
  decays[0].is_retired = true;
  CHECK_OK(IDASolve(ida, 1, &p.t, p.y, p.other, IDA_NORMAL));
  IDAFree(&ida);
  check_and_free(&p, exp(-1));
}

TEST(kinsol_passes_its_present_user_data) {
  Problem p = new_problem();
  Decay decays[] = {{.speed = 2}, {.speed = 4}};
  void* kinsol = KINCreate(sunctx);
  CHECK_OK(KINInit(kinsol, decay_system, p.y));
  CHECK_OK(KINSetLinearSolver(kinsol, p.lu, p.A));
  CHECK_OK(Gnomon_KINUseBlockJacobian(kinsol, p.A, decay_system, NULL, p.other));
  for (size_t k = 0; k < COUNT_OF(decays); k++) {
    CHECK_OK(KINSetUserData(kinsol, &decays[k]));
    CHECK_OK(KINSol(kinsol, p.y, KIN_NONE, p.other, p.other));
    decays[k].is_retired = true;
  }
  KINFree(&kinsol);
  check_and_free(&p, 0.25);
}

// ---- One matrix for several integrators

TEST(a_matrix_serves_any_number_of_integrators_one_after_another) {
  enum { BOXES = 40 };
  Problem p = new_problem();
  Decay decay = {.speed = 1};
  void* solvers[BOXES];
  for (size_t box = 0; box < BOXES; box++) {
    solvers[box] = new_cvode(&p, &decay);
    CHECK_OK(CVode(solvers[box], SUN_RCONST(0.001), p.y, &p.t, CV_NORMAL));
  }
  for (size_t box = 0; box < BOXES; box++) CVodeFree(&solvers[box]);
  check_and_free(&p, exp(-0.001 * BOXES));
}

TEST(an_earlier_integrator_is_refused_until_its_jacobian_is_turned_on_again) {
  for (int later_ones = 1; later_ones <= 3; later_ones++) {
    Problem p = new_problem();
    Decay slow = {.speed = 1};
    Decay fast = {.speed = 1000000};
    void* first = new_cvode(&p, &slow);
    for (int later = 0; later < later_ones; later++) {
      void* solver = later % 2 ? new_ida(&p, &fast) : new_cvode(&p, &fast);
      (later % 2 ? IDAFree : CVodeFree)(&solver);
    }
    CHECK_LT(CVode(first, 1, p.y, &p.t, CV_NORMAL), 0);
    CHECK_SOLVER_REPORT("has been given to another solver since");
    CHECK_OK(CVodeReInit(first, 0, fill_ramp(p.y, 1, 0)));
    CHECK_OK(Gnomon_CVodeUseBlockJacobian(first, p.A, decay_rates, NULL));
    CHECK_OK(CVode(first, SUN_RCONST(0.1), p.y, &p.t, CV_NORMAL));
    CVodeFree(&first);
    check_and_free(&p, exp(-0.1));
  }
}

// If the step shrinks little, IDA solves again without a setup.
TEST(ida_recovers_from_a_failed_jacobian) {
  for (long failing = 2; failing <= 6; failing += 2) {
    Problem p = new_problem();
    Decay decay = {1, .failing_jacobian = failing};
    void* ida = decay.ida = new_ida(&p, &decay);
    CHECK_OK(IDASetEtaConvFail(ida, SUN_RCONST(0.7)));
    CHECK_OK(IDASolve(ida, 1, &p.t, p.y, p.other, IDA_NORMAL));
    CHECK(!decay.ida);
    IDAFree(&ida);
    check_and_free(&p, exp(-1));
  }
}

// ---- ARKODE's residual weights

static const Real mass = SUN_RCONST(1e15);

static int scaled_identity(Real t, SUNMatrix M, void* data, N_Vector a, N_Vector b, N_Vector c) {
  (void)t, (void)data, (void)a, (void)b, (void)c;
  return Gnomon_CopyBlocksToDevice(M, (Real[]){mass, 0, 0, mass, mass, 0, 0, mass});
}

// mass y' = -mass y^2. Only increments of the right size give a good quotient of the square.
static int heavy_squares(Real t, N_Vector y, N_Vector rate, void* largest) {
  (void)t;
  *(Real*)largest = (Real)fmax((double)*(Real*)largest, (double)N_VMaxNorm(y));
  N_VProd(y, y, rate);
  N_VScale(-mass, rate, rate);
  return 0;
}

TEST(a_large_mass_matrix_leaves_the_increments_small) {
  Problem p = new_problem();
  Real largest = 0;
  SUNMatrix M = SUNMatClone(p.A);
  SUNLinearSolver mass_lu = Gnomon_NewBlockLU(p.y, M);
  void* arkode = ARKStepCreate(NULL, heavy_squares, 0, p.y, sunctx);
  CHECK_OK(ARK(SetUserData)(arkode, &largest));
  CHECK_OK(ARK(SStolerances)(arkode, tolerance, 0));
  CHECK_OK(ARK(ResStolerance)(arkode, mass * tolerance));
  CHECK_OK(ARK(SetInitStep)(arkode, SUN_RCONST(0.01)));
  CHECK_OK(ARK(SetLinearSolver)(arkode, p.lu, p.A));
  CHECK_OK(ARK(SetMassLinearSolver)(arkode, mass_lu, M, SUNFALSE));
  CHECK_OK(ARK(SetMassFn)(arkode, scaled_identity));
  CHECK_OK(Gnomon_ARKodeUseBlockJacobian(arkode, p.A, heavy_squares, NULL));
  CHECK_OK(ARK(Evolve)(arkode, SUN_RCONST(0.25), p.y, &p.t, ARK_NORMAL));
  CHECK_LT(largest, 1.001);
  ARK(Free)(&arkode);
  CHECK_OK(SUNLinSolFree(mass_lu));
  SUNMatDestroy(M);
  check_and_free(&p, 0.8);
}

#if GNOMON_SUNDIALS_FROM(7, 2)
TEST(a_stepper_without_residual_weights_is_served_without_an_error) {
  Problem p = new_problem();
  Decay decay = {.speed = 1};
  void* inner = ARKStepCreate(decay_rates, NULL, 0, p.y, sunctx);
  MRIStepInnerStepper stepper = NULL;
  CHECK_OK(ARKodeSetUserData(inner, &decay));
  CHECK_OK(ARKodeSetFixedStep(inner, SUN_RCONST(0.05)));
  CHECK_OK(ARKodeCreateMRIStepInnerStepper(inner, &stepper));
  void* outer = MRIStepCreate(NULL, decay_rates, 0, p.y, stepper, sunctx);
  CHECK_OK(ARKodeSetUserData(outer, &decay));
  CHECK_OK(ARKodeSetFixedStep(outer, SUN_RCONST(0.05)));
  CHECK_OK(ARKodeSetLinearSolver(outer, p.lu, p.A));
  CHECK_OK(Gnomon_ARKodeUseBlockJacobian(outer, p.A, decay_rates, NULL));
  CHECK_OK(ARKodeEvolve(outer, SUN_RCONST(0.1), p.y, &p.t, ARK_NORMAL));
  CHECK_OK(SUNContext_PeekLastError(sunctx));
  ARKodeFree(&outer);
  CHECK_OK(MRIStepInnerStepper_Free(&stepper));
  ARKodeFree(&inner);
  check_and_free(&p, exp(-0.2));
}
#endif

TEST(arkode_passes_its_present_user_data) {
  Problem p = new_problem();
  Decay decays[] = {{.speed = 1, .is_retired = true}, {.speed = 1}};
  void* arkode = new_arkode(&p, &decays[0]);
  CHECK_OK(ARK(SetUserData)(arkode, &decays[1]));
  CHECK_OK(ARK(Evolve)(arkode, SUN_RCONST(0.1), p.y, &p.t, ARK_NORMAL));
  ARK(Free)(&arkode);
  check_and_free(&p, exp(-0.1));
}
