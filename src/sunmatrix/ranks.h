// Vectors that wrap one of Gnomon's: its MPI vector, SUNDIALS's MPIPlusX, and a ManyVector of one
// part. The blocks are those of the vector inside, and so the rank's own.
//
// A solver that got an error on one rank would leave the others waiting. So on such vectors a
// failure is kept as a sticky error, until a setup, a Jacobian or a reduction tells all ranks.
#pragma once

#include <sundials/sundials_nvector.h>

#include "common/status.h"

// The vector inside v, or v itself if it wraps none. v may be NULL.
N_Vector gn_local_vector(N_Vector v);

// The same as the `unwrap` of GnOperands.
GnStatus gn_unwrap_local(N_Vector* v, N_Vector first);

// v, or the vector inside it, that can sum over the ranks. NULL if there is none.
N_Vector gn_distributed_vector(N_Vector v);

// Collective, unless `distributed` is NULL. Each rank gives a flag as a callback returns it.
// Returns -1 if any is negative, else 1 if any is positive, else 0. It reports another rank's
// error.
int gn_agree(N_Vector distributed, const char* function, int flag);

// N_VClone, which crashes on a failure before SUNDIALS 7.1.
static inline N_Vector gn_clone_vector(N_Vector v) { return v->ops->nvclone(v); }
