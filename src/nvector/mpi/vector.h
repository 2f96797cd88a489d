// The content of an MPI vector, and how an operation unwraps its operands to their local vectors.
#pragma once

#include "nvector/cuda/operands.h"
#include "nvector/mpi/comm_context.h"

typedef struct {
  GnCommContext* context;
  N_Vector local;
  bool owns_local;
  sunindextype length;  // on all ranks together
} GnDistributed;

N_Vector_ID gn_mpi_vector_id(N_Vector v);

static inline bool gn_is_distributed(N_Vector v) {
  return v && v->ops && v->content && v->ops->nvgetvectorid == gn_mpi_vector_id;
}
static inline GnDistributed* gn_distributed(N_Vector v) { return v->content; }

// NULL after reporting that v is no MPI vector.
GnCommContext* gn_comm_context_of(N_Vector v, const char* function);

// The `unwrap` of GnOperands: replaces an MPI vector by its local vector.
GnStatus gn_unwrap(N_Vector* v);

// The communicator context of the first operand that is an MPI vector, or NULL. Even a call with
// bad operands must find it, because the other ranks have to learn of the failure.
GnCommContext* gn_comm_context_of_operands(const GnOperands* operands);

// Each fills its part of the op table.
void gn_fill_local_ops(N_Vector_Ops ops);
void gn_fill_reductions(N_Vector_Ops ops);
