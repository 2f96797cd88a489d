// Solves the problem of common/logistic.h under several choices of fused operations, execution
// policies and kernel fusion, and prints what each cost.
//
//   tuning [LENGTH]
//
// The default length is for a quick test. To choose for your program, give the length of its
// vectors, on the machine that it will run on. The host backend ignores policies.
#include <inttypes.h>
#include <time.h>

#include "common/example.h"
#include "common/logistic.h"
#include "common/logistic_solve.h"

enum { DEFAULT_LENGTH = 600, LARGEST_LENGTH = 1000000000 };

// Each choice is made on y before the solver clones it, so that the clones inherit it.

static void keep_defaults(N_Vector y, SUNContext sunctx) { (void)y, (void)sunctx; }

static void unfuse(N_Vector y, SUNContext sunctx) {
  (void)sunctx;
  CHECK(N_VEnableFusedOps_Cuda(y, SUNFALSE));
}

static void defer(N_Vector y, SUNContext sunctx) {
  (void)sunctx;
  CHECK(Gnomon_SetDeferred(y, SUNTRUE));
}

// NULL stands for the default. The vector keeps copies.
static void set_policies(N_Vector y, SUNCudaExecPolicy* streaming, SUNCudaExecPolicy* reduction) {
  REQUIRE(streaming || reduction);
  CHECK(N_VSetKernelExecPolicy_Cuda(y, streaming, reduction));
  Gnomon_FreePolicy(streaming);
  Gnomon_FreePolicy(reduction);
}

static void cap_grid(N_Vector y, SUNContext sunctx) {
  set_policies(y, Gnomon_NewGridStridePolicy(128, 1024, NULL, sunctx), NULL);
}

static void rake(N_Vector y, SUNContext sunctx) {
  set_policies(
      y, NULL,
      Gnomon_NewReductionPolicy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ORDERED, 128, 0, NULL, sunctx));
}

static void use_atomics(N_Vector y, SUNContext sunctx) {
  set_policies(y, NULL, Gnomon_NewBlockReduceAtomicPolicy(256, 0, NULL, sunctx));
}

typedef struct {
  const char* name;
  void (*apply)(N_Vector, SUNContext);
  bool keeps_bits;  // another reduction policy adds in another order
} Choice;

static const Choice choices[] = {
    {"defaults", keep_defaults, true},       {"fused operations off", unfuse, true},
    {"kernel fusion", defer, true},          {"grid stride, 128 x 1024", cap_grid, true},
    {"raking reductions, 128", rake, false}, {"atomic reductions", use_atomics, false},
};

static double milliseconds(void) {
  struct timespec now;
  CHECK(clock_gettime(CLOCK_MONOTONIC, &now));
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Returns the solution, whose counters cover this solve alone.
static N_Vector solve(const Choice* choice, sunindextype length, double* elapsed,
                      SUNContext sunctx) {
  N_Vector y = new_vector(length, sunctx);
  CHECK(Gnomon_SetDeferred(y, SUNFALSE));  // so that GNOMON_DEFER does not blur the comparison
  choice->apply(y, sunctx);
  fill(y, logistic_initial);
  const double start = milliseconds();
  solve_logistic(y, sunctx);  // which waits for the device, as a timing must
  *elapsed = milliseconds() - start;
  return y;
}

static bool try_choice(const Choice* choice, N_Vector by_default, SUNContext sunctx) {
  // The first solve pays for loading the choice's kernels, so the second is the one to time.
  double elapsed = 0;
  N_VDestroy(solve(choice, N_VGetLength(by_default), &elapsed, sunctx));
  N_Vector y = solve(choice, N_VGetLength(by_default), &elapsed, sunctx);
  printf("%-24s %10" PRIu64 " %9" PRIu64 " %6" PRIu64 " %10.2f %9.2f", choice->name,
         count_of(y, GNOMON_COUNTER_OPERATIONS), count_of(y, GNOMON_COUNTER_LAUNCHES),
         count_of(y, GNOMON_COUNTER_WAITS), (double)count_of(y, GNOMON_COUNTER_BYTES_MOVED) / 1e6,
         elapsed);
  const double error = error_of(y, logistic_final);
  const bool same = have_same_bits(y, by_default);
  printf(" %8.1e  %s\n", error, same ? "same" : "other");
  N_VDestroy(y);
  return error <= LOGISTIC_SOLVE_ERROR && (same || !choice->keeps_bits);
}

int main(int argc, char** argv) {
  char* rest = NULL;
  const long length = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_LENGTH;
  if (argc > 2 || (rest && *rest != '\0') || length < 1 || length > LARGEST_LENGTH) {
    (void)fprintf(stderr, "usage: tuning [LENGTH], with a length from 1 to %d\n", LARGEST_LENGTH);
    return EXIT_USAGE;
  }
  const bool on_gpu = choose_backend() == GNOMON_BACKEND_CUDA;
  SUNContext sunctx = new_context();
  double elapsed = 0;
  N_Vector by_default = solve(&choices[0], (sunindextype)length, &elapsed, sunctx);

  printf("\nOne solve of %ld unknowns on the %s backend, its set-up included\n", length,
         on_gpu ? "CUDA" : "host");
  printf("%-24s %10s %9s %6s %10s %9s %8s  %s\n", "choice", "operations", "launches", "waits",
         "MB moved", "wall ms", "error", "bits");
  bool right = true;
  for (size_t c = 0; c < sizeof choices / sizeof choices[0]; c++)
    right &= try_choice(&choices[c], by_default, sunctx);
  verdict("\nAll are accurate, and only a reduction policy may change the bits", right);

  N_VDestroy(by_default);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
