// Vectors that wrap one of Gnomon's: its MPI vector, SUNDIALS's MPIPlusX, and a ManyVector of one
// part. A matrix has blocks only for the vector inside, so each rank has its own.
//
// A solver that got an error on one rank would leave the others waiting. So on such vectors a
// failure is kept as a sticky error, until a setup, a Jacobian or a reduction tells all ranks.
#pragma once

#include <sundials/sundials_nvector.h>

#include "common/status.h"

// The vector inside v, or v itself if it wraps none. v may be NULL.
N_Vector gn_local_vector(N_Vector v);

// gn_local_vector in the form that the `unwrap` of GnOperands needs.
GnStatus gn_unwrap_local(N_Vector* v, N_Vector first);

// The outermost wrapper, from v inwards, that can sum over the ranks. NULL if there is none.
N_Vector gn_distributed_vector(N_Vector v);

// Collective, unless `distributed` is NULL. Each rank gives a flag as a callback returns it.
// Returns -1 if any is negative, else 1 if any is positive, else 0. If only other ranks had an
// error, this reports that on this rank too.
int gn_agree(N_Vector distributed, const char* function, int flag);

// Replaces N_VClone, which before SUNDIALS 7.1 crashes if the clone fails.
static inline N_Vector gn_clone_vector(N_Vector v) { return v->ops->nvclone(v); }
