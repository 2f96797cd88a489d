// The content of an MPI vector, and how an operation unwraps its operands to their local vectors.
#pragma once

#include "nvector/cuda/operands.h"
#include "nvector/cuda/wrapper.h"
#include "nvector/mpi/comm_context.h"

typedef struct {
  GnWrapper wrapper;
  GnCommContext* context;
  bool owns_local;
  sunindextype length;  // on all ranks together
} GnDistributed;

static inline GnDistributed* gn_distributed(N_Vector v) { return v->content; }

// NULL if v is not an MPI vector.
static inline N_Vector gn_local_of(N_Vector v) {
  return gn_is_wrapper(v) ? gn_distributed(v)->wrapper.local : NULL;
}

// NULL after reporting that v is no MPI vector.
GnCommContext* gn_comm_context_of(N_Vector v, const char* function);

// The `unwrap` of GnOperands: replaces an MPI vector by its local vector.
GnStatus gn_unwrap(N_Vector* v, N_Vector first);

// Takes the outcome of the local part of a call, whose operands may have been bad, and returns the
// context of the first operand that is an MPI vector, or NULL.
//
// A failure goes to that context and to those of the outputs, so that their next reductions tell
// all ranks. An operand's sticky error goes to the outputs, and to that context if the call is a
// reduction through it.
GnCommContext* gn_record_outcome(const GnOperands* operands, SUNErrCode code, bool is_reduction);

// Each fills its part of the op table.
void gn_fill_local_ops(N_Vector_Ops ops);
void gn_fill_reductions(N_Vector_Ops ops);
