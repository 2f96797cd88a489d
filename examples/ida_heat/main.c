// Solves the heat equation of plate.h with IDA and GMRES. The edge's equations have no derivative,
// which makes it a differential-algebraic system. It starts from sine waves, each of which decays
// on the grid at a known rate, so the answer is exact but for the error of the time steps.
//
// It shows a residual with a kernel of its own, and one formula for the CPU and the GPU.
#include <ida/ida.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "plate.h"

static const double end = 0.02;

// One factor of a wave, with `humps` half periods across the plate, at grid line `line`.
static double wave(int humps, size_t line, double t) {
  const double angle = humps * acos(-1) / INTERVALS;
  return sin(angle * (double)line) * exp(-2 * COUPLING * (1 - cos(angle)) * t);
}

static double exact(size_t point, double t) {
  const size_t column = point % SIDE;
  const size_t row = point / SIDE;
  return (double)steady(point) + wave(1, column, t) * (wave(1, row, t) + wave(2, row, t) / 2);
}

static double at_start(size_t point) { return exact(point, 0); }
static double at_end(size_t point) { return exact(point, end); }
static double one_if_inside(size_t point) { return is_inside(point) ? 1 : 0; }

static int residual(sunrealtype t, N_Vector u, N_Vector rate, N_Vector result, void* user_data) {
  (void)t, (void)user_data;
  // Borrowing the pointers, just before their use, keeps all the kernel fusion.
  const sunrealtype* values = Gnomon_BorrowDeviceArray(u);
  const sunrealtype* rates = Gnomon_BorrowDeviceArray(rate);
  sunrealtype* results = Gnomon_BorrowDeviceArray(result);
  if (is_on_gpu(u)) return launch_result(residual_on_gpu(values, rates, results, stream_of(u)));
  for (size_t point = 0; point < POINTS; point++)
    results[point] = residual_at(point, values, rates);
  return 0;
}

// Divides by the diagonal of IDA's matrix: cj + 4 / h^2 inside, and 1 on the edge.
static int precondition(sunrealtype t, N_Vector u, N_Vector rate, N_Vector result, N_Vector r,
                        N_Vector z, sunrealtype cj, sunrealtype tolerance, void* inside) {
  (void)t, (void)u, (void)rate, (void)result, (void)tolerance;
  N_VScale(cj + 4 * COUPLING - 1, inside, z);
  N_VAddConst(z, 1, z);
  N_VDiv(r, z, z);
  return 0;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector u = new_vector(POINTS, sunctx);
  N_Vector rate = N_VClone(u);
  N_Vector inside = N_VClone(u);
  REQUIRE(rate && inside);
  fill(u, at_start);
  fill(inside, one_if_inside);
  N_VConst(0, rate);

  sunrealtype t = 0;
  void* ida = IDACreate(sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(u, SUN_PREC_LEFT, 0, sunctx);
  REQUIRE(ida && gmres);
  CHECK(Gnomon_UseLowSyncGMRES(gmres));
  CHECK(IDAInit(ida, residual, t, u, rate));
  CHECK(IDASetUserData(ida, inside));
  CHECK(IDASStolerances(ida, SUN_RCONST(1e-6), SUN_RCONST(1e-6)));
  CHECK(IDASetLinearSolver(ida, gmres, NULL));
  CHECK(IDASetPreconditioner(ida, NULL, precondition));
  // Told which unknowns have a derivative, IDA finds the initial rates that fit u.
  CHECK(IDASetId(ida, inside));
  CHECK(IDACalcIC(ida, IDA_YA_YDP_INIT, (sunrealtype)end));
  CHECK(IDASolve(ida, (sunrealtype)end, &t, u, rate, IDA_NORMAL));
  CHECK(Gnomon_GetFailure(u));
  const bool right = is_small("the temperature", error_of(u, at_end), 1e-4);

  IDAFree(&ida);
  CHECK(SUNLinSolFree(gmres));
  N_VDestroy(inside);
  N_VDestroy(rate);
  N_VDestroy(u);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
