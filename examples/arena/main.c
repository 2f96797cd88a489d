// Solves the problem of common/logistic.h several times, with a new vector and solver each time, as
// a code with many grid boxes does.
//
// It shows a memory helper of your own (arena.c). The solver's clones and Gnomon's workspace all
// come from it, so after the first solve nothing calls cudaMalloc or cudaFree.
#include "arena.h"
#include "common/example.h"
#include "common/logistic.h"
#include "common/logistic_solve.h"

enum { LENGTH = 300, BOXES = 3, SLAB_BYTES = 128 * 1024 };

static bool solve_box(SUNMemoryHelper arena, SUNContext sunctx) {
  N_Vector y = N_VNewWithMemHelp_Cuda(LENGTH, SUNFALSE, arena, sunctx);
  REQUIRE(y);
  fill(y, logistic_initial);
  solve_logistic(y, sunctx);
  const bool right = is_small("y", error_of(y, logistic_final), LOGISTIC_SOLVE_ERROR);
  N_VDestroy(y);
  return right;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  SUNMemoryHelper arena = new_arena(SLAB_BYTES, sunctx);
  REQUIRE(arena);

  bool right = solve_box(arena, sunctx);
  const ArenaUsage first = arena_usage(arena);
  for (int box = 1; box < BOXES; box++) right &= solve_box(arena, sunctx);
  const ArenaUsage all = arena_usage(arena);

  printf("Arrays served: %zu; slabs allocated: %zu; most bytes used in a slab: %zu\n", all.served,
         all.slabs, all.peak);
  right &= verdict("Later boxes reuse the first one's memory",
                   all.served > first.served && all.peak == first.peak);
  right &= verdict("Every array came back", all.live == 0);

  CHECK(SUNMemoryHelper_Destroy(arena));
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
