// The solve that is timed allocates nothing, and does all the work. To show that, the benchmarks'
// clock is replaced by one that counts clones or operations.
#include <stdlib.h>

#include "solvers.h"

static N_Vector y;
static size_t clones;
static bool counts_clones;

static N_Vector counted_clone(N_Vector w) {
  clones++;
  return N_VClone_Cuda(w);
}

static double operations(void) {
  uint64_t count = 0;
  MUST(Gnomon_GetCounter(y, GNOMON_COUNTER_OPERATIONS, &count));
  return (double)count;
}

double __wrap_now(void);
double __wrap_now(void) { return counts_clones ? (double)clones : operations(); }

static double count_in(const Solver* solver, bool of_clones) {
  counts_clones = of_clones;
  N_VConst(1, y);
  return solver->solve(y);
}

// Returns the number of waits.
static uint64_t check_solver(const Solver* solver, bool low_sync) {
  low_sync_gmres = low_sync;
  y = N_VNew_Cuda(100, sunctx);
  y->ops->nvclone = counted_clone;
  clones = 0;
  const double timed = count_in(solver, false);
  const double all = operations();
  const double timed_clones = count_in(solver, true);
  printf("%s: %g of %g operations are timed, and %g of %zu clones\n", solver->name, timed, all,
         timed_clones, clones / 2);
  if (!(timed > 0.45 * all && timed < 0.55 * all)) die("that is not one of two whole solves");
  if (clones == 0 || timed_clones != 0) die("the timed solve must clone nothing");
  uint64_t waits = 0;
  MUST(Gnomon_GetCounter(y, GNOMON_COUNTER_WAITS, &waits));
  N_VDestroy(y);
  return waits;
}

int main(void) {
  open_machine();
  for (const Solver* solver = solvers; solver < solvers + solver_count; solver++)
    if ((check_solver(solver, true) < check_solver(solver, false)) != solver->has_gmres)
      die("Gnomon's GMRES must save waits in just the solvers that have a GMRES");
  close_machine();
  return EXIT_SUCCESS;
}
