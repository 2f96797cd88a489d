#pragma once

#include <mpi.h>

#include "support/harness.h"

// Starts MPI, once, and gives this process's rank in the world.
int start_mpi(void);
