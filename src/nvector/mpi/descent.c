#include <stdlib.h>

#include "nvector/mpi/vector.h"

GnTeam* gn_team_of(N_Vector v, const char* function) {
  if (gn_is_spread(v)) return gn_spread(v)->team;
  gn_report(v ? v->sunctx : NULL, function, v ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
            "the vector is %s", v ? "not an MPI vector" : "NULL");
  return NULL;
}

void gn_descend(GnDescent* descent, const char* function) {
  descent->function = function;
  descent->team = NULL;
  descent->sunctx = NULL;
  descent->problem = gn_ok();
  descent->earlier_error = SUN_SUCCESS;
  descent->used = descent->blocks = 0;
}

static void* refuse(GnDescent* descent, SUNErrCode code, const char* what) {
  if (!gn_failed(descent->problem)) descent->problem = gn_failure(code, what);
  return NULL;
}

N_Vector gn_local(GnDescent* descent, N_Vector v) {
  if (!v) return refuse(descent, SUN_ERR_ARG_CORRUPT, "an operand is NULL");
  if (!descent->sunctx) {
    descent->sunctx = v->sunctx;
    descent->earlier_error = gn_peek_last_error(v->sunctx);
  }
  if (!gn_is_spread(v))
    return refuse(descent, SUN_ERR_ARG_WRONGTYPE, "an operand is not an MPI vector");
  if (!descent->team) descent->team = gn_spread(v)->team;
  return gn_spread(v)->local;
}

static void* room_for(GnDescent* descent, const void* list, int count) {
  if (count < 1) return refuse(descent, SUN_ERR_ARG_OUTOFRANGE, "a count must be at least 1");
  if (!list) return refuse(descent, SUN_ERR_ARG_CORRUPT, "an array of vectors is NULL");
  if (descent->used + (size_t)count <= sizeof descent->room / sizeof(void*)) {
    descent->used += (size_t)count;
    return &descent->room[descent->used - (size_t)count];
  }
  void* block = malloc((size_t)count * sizeof(void*));
  descent->heap[descent->blocks++] = block;
  return block ? block
               : refuse(descent, SUN_ERR_MALLOC_FAIL, "no host memory for a list of vectors");
}

N_Vector* gn_locals(GnDescent* descent, const N_Vector* list, int count) {
  if (list) (void)gn_local(descent, list[0]);  // even a call that fails must find its team
  N_Vector* locals = room_for(descent, list, count);
  for (int j = 0; locals && j < count; j++) locals[j] = gn_local(descent, list[j]);
  return locals;
}

N_Vector** gn_local_table(GnDescent* descent, N_Vector* const* table, int rows, int count) {
  int cells = 0;
  N_Vector** locals = room_for(descent, table, rows);
  if (!locals) return NULL;
  if (__builtin_mul_overflow(rows, count, &cells))
    return refuse(descent, SUN_ERR_ARG_OUTOFRANGE, "the table of vectors is too large");
  N_Vector* cell = room_for(descent, table, cells);
  for (int row = 0; cell && row < rows; row++) {
    if (!table[row]) return refuse(descent, SUN_ERR_ARG_CORRUPT, "an array of vectors is NULL");
    locals[row] = cell;
    for (int j = 0; j < count; j++) *cell++ = gn_local(descent, table[row][j]);
  }
  return locals;
}

bool gn_may_call(GnDescent* descent) {
  return gn_report_status(descent->sunctx, descent->function, descent->problem) == SUN_SUCCESS;
}

SUNErrCode gn_ascend(GnDescent* descent, SUNErrCode code) {
  while (descent->blocks > 0) free(descent->heap[--descent->blocks]);
  if (gn_failed(descent->problem)) code = descent->problem.code;
  GnTeam* team = descent->team;
  if (!team) return code;

  // The handlers have been told. A solver that checks the context would stop on this rank alone.
  const SUNErrCode last_error = gn_peek_last_error(descent->sunctx);
  if (last_error != descent->earlier_error) {
    gn_team_fail(team, last_error);
    gn_clear_last_error(descent->sunctx);
  }
  gn_team_fail(team, code);
  return SUN_SUCCESS;
}
