#include "nvector/cuda/host/threads.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#include <stdbool.h>

// A forked child inherits the OpenMP runtime's list of threads, but not the threads. A parallel
// region would wait for them for ever, so the child works on one thread.
static bool is_forked_child;

static void note_fork(void) { is_forked_child = true; }

// At load time, because the program's own parallel regions may start those threads before ours do.
__attribute__((constructor)) static void watch_for_forks(void) {
  (void)pthread_atfork(NULL, NULL, note_fork);
}

int gn_host_threads(void) { return is_forked_child ? 1 : omp_get_max_threads(); }
#else
int gn_host_threads(void) { return 1; }
#endif
