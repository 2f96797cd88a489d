// Solves a reaction-diffusion problem with CVODE (BDF with GMRES) on a Gnomon vector, solves it
// again on SUNDIALS's serial vector, and compares the two.
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_cuda.h>
#include <nvector/nvector_serial.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "common/picture.h"
#include "problem.h"

enum { SMALLEST_GRID = 4, LARGEST_GRID = 16384, OUTPUTS = 10 };
static const sunrealtype relative_tolerance = SUN_RCONST(1e-6);
static const sunrealtype absolute_tolerance = SUN_RCONST(1e-8);
// Rounding can lead the two solves to different steps, and then they differ by their global errors.
static const double allowed_difference = 1e-3;

typedef struct {
  size_t grid;
  sunrealtype end;
  const char* picture;
} Options;

// ---- Solving

static int rhs(sunrealtype t, N_Vector y, N_Vector rates, void* user_data) {
  (void)t;
  const size_t m = ((const Options*)user_data)->grid;
  const GnomonBackend backend = Gnomon_GetVectorBackend(y);
  // N_VGetDeviceArrayPointer would do too, but borrowing keeps all the fusion.
  sunrealtype* (*array_of)(N_Vector) =
      backend == GNOMON_BACKEND_UNSET ? N_VGetArrayPointer : Gnomon_BorrowDeviceArray;
  if (backend != GNOMON_BACKEND_CUDA) {
    rates_on_cpu(m, array_of(y), array_of(rates));
    return 0;
  }
  return launch_result(rates_on_gpu(m, array_of(y), array_of(rates), stream_of(y)));
}

static bool show_progress(void* cvode, sunrealtype t, N_Vector y) {
  long steps = 0;
  if (CVodeGetNumSteps(cvode, &steps) != CV_SUCCESS) return false;
  const double mean = (double)N_VL1Norm(y) / (double)N_VGetLength(y);
  printf("  t = %7.1f  %6ld steps  mean concentration %.17g\n", (double)t, steps, mean);
  return fflush(stdout) == 0;
}

// Advances y to the end. The serial vector keeps SUNDIALS's own GMRES, so that the comparison
// checks Gnomon's too. Nothing else here depends on the kind of vector.
static bool solve(N_Vector y, Options* options, bool verbose, SUNContext sunctx) {
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  const bool is_serial = N_VGetVectorID(y) == SUNDIALS_NVEC_SERIAL;
  bool ok = cvode && gmres && (is_serial || Gnomon_UseLowSyncGMRES(gmres) == SUN_SUCCESS) &&
            CVodeInit(cvode, rhs, 0, y) == CV_SUCCESS &&
            CVodeSetUserData(cvode, options) == CV_SUCCESS &&
            CVodeSStolerances(cvode, relative_tolerance, absolute_tolerance) == CV_SUCCESS &&
            CVodeSetMaxNumSteps(cvode, -1) == CV_SUCCESS &&
            CVodeSetLinearSolver(cvode, gmres, NULL) == CV_SUCCESS;
  for (int k = 1; ok && k <= OUTPUTS; k++) {
    sunrealtype t = 0;
    ok = CVode(cvode, options->end * (sunrealtype)k / OUTPUTS, y, &t, CV_NORMAL) == CV_SUCCESS;
    if (ok && verbose) ok = show_progress(cvode, t, y);
  }
  if (ok && verbose) {
    printf("\nSolver statistics\n");
    ok = CVodePrintAllStats(cvode, stdout, SUN_OUTPUTFORMAT_TABLE) == CV_SUCCESS;
  }
  CVodeFree(&cvode);
  (void)SUNLinSolFree(gmres);
  return ok;
}

static void show_savings(N_Vector y) {
  const double operations = (double)count_of(y, GNOMON_COUNTER_OPERATIONS);
  const double launches = (double)count_of(y, GNOMON_COUNTER_LAUNCHES);
  const double moved = (double)count_of(y, GNOMON_COUNTER_BYTES_MOVED);
  const double saved = (double)count_of(y, GNOMON_COUNTER_BYTES_SAVED);
  printf("\nKernel fusion is %s\n", Gnomon_IsDeferred(y) ? "on" : "off");
  printf("  %.0f operations ran in %.0f launches: %.0f%% fewer\n", operations, launches,
         100 * (1 - launches / operations));
  printf("  %.1f MB moved instead of %.1f MB, as modelled: %.0f%% less\n", moved / 1e6,
         (moved + saved) / 1e6, 100 * saved / (moved + saved));
}

static bool solve_with_gnomon(N_Vector y, Options* options, SUNContext sunctx) {
  printf("Gray-Scott on a %zu x %zu grid, %lld unknowns\n\n", options->grid, options->grid,
         (long long)N_VGetLength(y));
  if (!is_set("GNOMON_DEFER") && Gnomon_SetDeferred(y, SUNTRUE) != SUN_SUCCESS) return false;
  set_initial_state(options->grid, N_VGetArrayPointer(y));
  N_VCopyToDevice_Cuda(y);
  if (!solve(y, options, true, sunctx)) return false;
  N_VCopyFromDevice_Cuda(y);
  show_savings(y);
  // CVODE cannot know of a launch that failed after its last norm.
  return Gnomon_GetFailure(y) == SUN_SUCCESS;
}

static bool agrees_with_serial(N_Vector y, Options* options, SUNContext sunctx) {
  printf("\nSolving again with SUNDIALS's serial vector\n");
  N_Vector serial = N_VNew_Serial(N_VGetLength(y), sunctx);
  if (!serial) return false;
  set_initial_state(options->grid, N_VGetArrayPointer(serial));
  bool agrees = solve(serial, options, false, sunctx);
  if (agrees) {
    const sunrealtype* ours = N_VGetArrayPointer(y);
    const sunrealtype* theirs = N_VGetArrayPointer(serial);
    double largest = 0;
    for (sunindextype k = 0; k < N_VGetLength(y); k++) {
      const double difference = fabs((double)(ours[k] - theirs[k]));
      if (difference > largest || isnan(difference)) largest = difference;
    }
    agrees = largest <= allowed_difference;
    printf("Largest difference %.1e, allowed %.0e: %s\n", largest, allowed_difference,
           agrees ? "PASSED" : "FAILED");
  }
  N_VDestroy(serial);
  return agrees;
}

// ---- The command line

static void print_usage(FILE* file, const Options* defaults) {
  (void)fprintf(file,
                "usage: reaction_diffusion [--grid M] [--end T] [--picture FILE]\n"
                "  --grid M        points along each side, %d to %d (default %zu)\n"
                "  --end T         the final time, above 0 (default %g)\n"
                "  --picture FILE  where to draw the final v, in %s format (default %s)\n"
                "It uses the GPU if there is one; GNOMON_BACKEND=cuda or host insists.\n"
                "It uses kernel fusion unless GNOMON_DEFER=0.\n",
                SMALLEST_GRID, LARGEST_GRID, defaults->grid, (double)defaults->end, picture_format,
                defaults->picture);
}

static bool set_option(Options* options, const char* name, const char* value) {
  char* rest = NULL;
  const double number = strtod(value, &rest);
  const bool is_positive = *rest == '\0' && number > 0 && isfinite(number);
  if (strcmp(name, "--picture") == 0 && value[0] != '\0')
    options->picture = value;
  else if (strcmp(name, "--end") == 0 && is_positive)
    options->end = (sunrealtype)number;
  else if (strcmp(name, "--grid") == 0 && is_positive && number == floor(number) &&
           number >= SMALLEST_GRID && number <= LARGEST_GRID)
    options->grid = (size_t)number;
  else
    return false;
  return true;
}

int main(int argc, char** argv) {
  char default_picture[32];
  (void)snprintf(default_picture, sizeof default_picture, "reaction_diffusion.%s", picture_format);
  const Options defaults = {.grid = 128, .end = 1500, .picture = default_picture};
  Options options = defaults;
  for (int k = 1; k < argc; k += 2) {
    if (strcmp(argv[k], "--help") == 0) {
      print_usage(stdout, &defaults);
      return EXIT_SUCCESS;
    }
    const char* value = k + 1 < argc ? argv[k + 1] : "";
    if (!set_option(&options, argv[k], value)) {
      (void)fprintf(stderr, "unknown option or bad value: %s %s\n", argv[k], value);
      print_usage(stderr, &defaults);
      return EXIT_USAGE;
    }
  }

  choose_backend();
  SUNContext sunctx = new_context();
  const size_t cells = options.grid * options.grid;
  N_Vector y = new_vector((sunindextype)(2 * cells), sunctx);
  const bool ok = solve_with_gnomon(y, &options, sunctx) &&
                  agrees_with_serial(y, &options, sunctx) &&
                  write_picture(options.picture, options.grid, N_VGetArrayPointer(y) + cells);
  if (ok) printf("Wrote %s\n", options.picture);
  N_VDestroy(y);
  (void)SUNContext_Free(&sunctx);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
