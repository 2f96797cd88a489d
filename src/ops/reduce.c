#include "ops/reduce.h"

#include "base/trace.h"
#include "ops/routine.h"

// Says what an operand's array is, after doing whatever else the caller needs.
typedef GnReal* Visit(void* visitor, N_Vector v, GnRole role);

// Describes result j as the next of `reduction`, visiting the operands in the order of the public
// arguments: a dot product's common vector comes first, and a mask last.
GN_INLINE void add_result(const GnReduceRequest* request, size_t j, GnReduction* reduction,
                          Visit* visit, void* visitor) {
  const GnReduceOp op = request->op;
  const size_t k = reduction->count++;
  if (op == GN_DOT) reduction->common = visit(visitor, request->common, GN_FIRST_INPUT);
  reduction->x[k] = visit(visitor, request->x[j], op == GN_DOT ? GN_SECOND_INPUT : GN_FIRST_INPUT);
  reduction->y[k] = gn_reduce_reads_y(op) ? visit(visitor, request->y[j], GN_SECOND_INPUT) : NULL;
  if (op == GN_MASKED_SQUARES) reduction->common = visit(visitor, request->common, GN_MASK);
  if (gn_reduce_has_output(op)) reduction->z = visit(visitor, request->z, GN_OUTPUT);
}

// Leaves the long lists alone.
static void clear(GnReduction* reduction, GnReduceOp op) {
  reduction->op = op;
  reduction->count = 0;
  reduction->common = reduction->z = NULL;
}

static void finish(const GnReduceRequest* request, size_t length, GnReal* results) {
  for (size_t j = 0; j < request->count; j++) {
    if (length == 0)
      results[j] = gn_empty_result(request->op);
    else if (request->finish)
      results[j] = request->finish(results[j], length);
  }
}

static GnReal* visit_in_full(void* call, N_Vector v, GnRole role) {
  return gn_call_operand(call, v, role);
}

static SUNErrCode reduce_in_full(const char* function, const GnReduceRequest* request,
                                 GnStatus so_far, GnReal* results) {
  GnCall call;
  GnReduction reduction;
  for (gn_call_begin(&call, function, GN_REDUCTION_POLICY, so_far); gn_call_next_pass(&call);) {
    for (size_t first = 0; first < request->count; first += GN_MAX_RESULTS) {
      clear(&reduction, request->op);
      for (size_t j = first; j < gn_min_size(first + GN_MAX_RESULTS, request->count); j++) {
        call.entry++;
        add_result(request, j, &reduction, visit_in_full, &call);
      }
      gn_call_check_overlap(&call, reduction.z, reduction.x[0]);
      gn_call_check_overlap(&call, reduction.z, reduction.y[0]);
      reduction.length = call.length;
      if (gn_call_is_running(&call))
        call.status = gn_submit_reduction(&call.route, &reduction, results + first);
    }
  }

  if (!gn_failed(call.status)) finish(request, call.length, results);
  for (size_t j = 0; j < request->count && gn_failed(call.status) && !call.refused; j++)
    results[j] = (GnReal)NAN;
  return call.status.code;
}

static GnReal* visit_in_routine(void* routine, N_Vector v, GnRole role) {
  (void)role;
  return gn_routine_operand(routine, v, GN_REDUCTION_POLICY);
}

static SUNErrCode reduce(const char* function, const GnReduceRequest* request, GnReal* results) {
  GnRoutine routine;
  GnReduction reduction;
  gn_routine_begin(&routine);
  clear(&reduction, request->op);
  routine.holds = request->count <= GN_MAX_RESULTS;
  for (size_t j = 0; j < request->count && routine.holds; j++)
    add_result(request, j, &reduction, visit_in_routine, &routine);
  if (!routine.holds) return reduce_in_full(function, request, gn_ok(), results);

  reduction.length = routine.length;
  GnStatus status = gn_routine_enter(&routine);
  if (!gn_failed(status)) status = gn_submit_reduction(&routine.route, &reduction, results);
  if (gn_failed(gn_routine_leave(&routine, status)))
    return reduce_in_full(function, request, status, results);
  finish(request, routine.length, results);
  return SUN_SUCCESS;
}

SUNErrCode gn_reduce(const char* function, const GnReduceRequest* request, GnReal* results) {
  gn_trace_begin(function);
  const SUNErrCode code = reduce(function, request, results);
  gn_trace_end();
  return code;
}
