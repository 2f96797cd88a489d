// A suite whose tests end in every way that a test can, for check_harness.sh.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/harness.h"

#ifdef AS_IF_ON_RANKS
// The harness knows a program that uses MPI by this function.
int start_mpi(void);
int start_mpi(void) { return 0; }
#endif

static void fail_at_exit(void) { _Exit(23); }

TEST(passes_first) { CHECK(sunctx); }
TEST(fails_a_check) { CHECK_EQ(random_below(1), 1); }
TEST(crashes) { CHECK_OK(raise(SIGKILL)); }
TEST(passes_in_between) { CHECK(sunctx); }
TEST(exits_as_if_all_were_well) { exit(EXIT_SUCCESS); }
TEST(hangs) { CHECK_OK(pause()); }
TEST(passes_last_but_spoils_the_exit) { CHECK_OK(atexit(fail_at_exit)); }
