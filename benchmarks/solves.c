// Times whole solves on every contender: the second solve of each solver, which allocates nothing.
#include <math.h>
#include <stdlib.h>

#include "contenders.h"
#include "solvers.h"
#include "table.h"

typedef struct {
  const Solver* solver;
  const Contender* contender;
  size_t length;
} Entry;

static double sample(void* state, size_t repeats) {
  const Entry* entry = state;
  N_Vector y = entry->contender->maker->create((sunindextype)entry->length, sunctx);
  if (!y) die("cannot make a vector of length %zu", entry->length);
  apply_settings(entry->contender, y);
  callback_getter = getter_of(entry->contender);
  low_sync_gmres = entry->contender->low_sync_gmres;
  double seconds = 0;
  for (size_t r = 0; r < repeats && !isnan(seconds); r++) {
    N_VConst(1, y);
    seconds += entry->solver->solve(y);
  }
  // A peer's fault must not cost the rest of the run.
  if (entry->contender->maker == &gnomon && (isnan(seconds) || Gnomon_GetFailure(y) != SUN_SUCCESS))
    die("%s failed in %s at length %zu", entry->contender->name, entry->solver->name,
        entry->length);
  N_VDestroy(y);
  return seconds;
}

static void time_row(const Contenders* contenders, const Solver* solver, size_t length, Pace pace) {
  const double bytes = (double)(solver->vectors * length * sizeof(Real));
  const char* lack = lack_of_room(bytes, false);
  if (lack) {
    skip_row(length, lack);
    return;
  }
  Entry entries[MAX_TRIALS];
  Trial trials[MAX_TRIALS];
  size_t count = 0;
  for (size_t c = 0; c < contenders->count; c++) {
    const Contender* contender = &contenders->each[c];
    if (contender->low_sync_gmres && !solver->has_gmres) continue;
    entries[count] = (Entry){solver, contender, length};
    trials[count] = (Trial){.contender = contender->name,
                            .sample = sample,
                            .state = &entries[count],
                            .warms_itself = true};
    count++;
  }
  race(trials, count, pace);
  add_row(length, bytes, trials, count);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e3,1e4,1e5,1e6");
  static Contenders contenders;
  open_machine();
  list_contenders(&options, &contenders);
  open_tables(options.csv);
  for (const Solver* solver = solvers; solver < solvers + solver_count; solver++) {
    if (!wants_case(&options, solver->name)) continue;
    begin_table(solver->name, solver->meaning);
    for (size_t n = 0; n < options.length_count; n++)
      time_row(&contenders, solver, options.lengths[n], options.pace);
  }
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
