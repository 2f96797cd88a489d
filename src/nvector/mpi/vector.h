// What lies behind an MPI vector, and how an operation gets from such vectors to local ones.
#pragma once

#include "nvector/mpi/team.h"

typedef struct {
  GnTeam* team;
  N_Vector local;
  bool owns_local;
  sunindextype length;  // on all ranks together
} GnSpread;

N_Vector_ID gn_mpi_vector_id(N_Vector v);

static inline bool gn_is_spread(N_Vector v) {
  return v && v->ops && v->content && v->ops->nvgetvectorid == gn_mpi_vector_id;
}
static inline GnSpread* gn_spread(N_Vector v) { return v->content; }

// NULL after reporting that v is no MPI vector.
GnTeam* gn_team_of(N_Vector v, const char* function);

// Lists up to this long need no allocation.
enum { GN_SHORT_LIST = 64 };

// One operation's way to the local vectors. Once an operand is bad, the local call must not be
// made.
typedef struct {
  const char* function;
  GnTeam* team;  // of the first operand that has one
  SUNContext sunctx;
  GnStatus problem;
  SUNErrCode earlier_error;

  size_t used, blocks;
  void* room[3 * GN_SHORT_LIST];
  void* heap[5];  // as many as one operation has lists
} GnDescent;

void gn_descend(GnDescent* descent, const char* function);
N_Vector gn_local(GnDescent* descent, N_Vector v);
N_Vector* gn_locals(GnDescent* descent, const N_Vector* list, int count);
N_Vector** gn_local_table(GnDescent* descent, N_Vector* const* table, int rows, int count);

// Whether all operands were good. If not, reports why.
bool gn_may_call(GnDescent* descent);

// Frees the lists, and keeps a failure, with `code` from the local call, for the next reduction.
// Returns what the solver may be told.
SUNErrCode gn_ascend(GnDescent* descent, SUNErrCode code);

// Each fills its part of the op table.
void gn_fill_local_ops(N_Vector_Ops ops);
void gn_fill_reductions(N_Vector_Ops ops);
