// Restarted GMRES with one reduction an iteration.
#pragma once

#include "nvector/cuda/gmres/operator.h"

// Returns one of SPGMR's codes, and sets its numiters and resnorm.
int gn_gmres_solve(const GnSystem* system, bool x_is_zero);
