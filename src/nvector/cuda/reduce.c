#include "nvector/cuda/reduce.h"

#include "common/trace.h"
#include "nvector/cuda/routine.h"

SUNErrCode gn_check_query(const char* function, GnQuery* query, int count, const void* output) {
  const bool all_given =
      query->x && (query->y || !gn_reduce_reads_y(gn_op_of(query->kind))) && output;
  N_Vector any = query->common ? query->common : gn_first_of(query->x ? query->x : query->y);
  query->count = (size_t)count;
  return gn_check_lists(function, any, count, all_given);
}

// ---- From vectors to a record

// Says what an operand's array is, after doing whatever else the caller needs.
typedef GnReal* Visit(void* visitor, N_Vector v, GnRole role);

// Leaves the long lists alone.
static void clear(GnReduction* reduction, const GnQuery* query) {
  reduction->op = gn_op_of(query->kind);
  reduction->count = 0;
  reduction->common = reduction->z = NULL;
}

// Describes result j as the next of `reduction`, visiting the operands in the order of the public
// arguments: a dot product's common vector comes first, and a mask last.
GN_INLINE void add_result(const GnQuery* query, size_t j, GnReduction* reduction, Visit* visit,
                          void* visitor) {
  const GnReduceOp op = reduction->op;
  const size_t k = reduction->count++;
  if (op == GN_DOT) reduction->common = visit(visitor, query->common, GN_FIRST_INPUT);
  reduction->x[k] = visit(visitor, query->x[j], op == GN_DOT ? GN_SECOND_INPUT : GN_FIRST_INPUT);
  reduction->y[k] = gn_reduce_reads_y(op) ? visit(visitor, query->y[j], GN_SECOND_INPUT) : NULL;
  if (op == GN_MASKED_SQUARES) reduction->common = visit(visitor, query->common, GN_MASK);
  if (gn_reduce_has_output(op)) reduction->z = visit(visitor, query->z, GN_OUTPUT);
}

// ---- From a record to results

// Where they go: one of the two is NULL.
typedef struct {
  GnReal* results;
  GnBegun* begun;
} Sink;

static GnScope scope_of(const GnQuery* query, const GnRoute* route, size_t length) {
  return (GnScope){query->kind, route->binned && gn_reduce_is_sum(gn_op_of(query->kind)), length};
}

// Begins the results from `first` on. A blocking call then waits for them at once.
static GnStatus run_batch(const GnRoute* route, GnScope scope, GnReduction* reduction, size_t first,
                          Sink sink) {
  GnTotal totals[GN_MAX_RESULTS];
  GnPending own = {.totals = totals};
  GnPending* pending = sink.begun ? &sink.begun->batches[first / GN_MAX_RESULTS] : &own;
  if (sink.begun) pending->totals = sink.begun->totals + first;
  reduction->length = scope.length;
  reduction->binned = scope.binned;

  GnStatus status = gn_submit_reduction(route, reduction, pending);
  if (gn_failed(status)) return status;
  if (sink.begun) return gn_pending_detach(pending);
  status = gn_pending_collect(pending, true);
  for (size_t j = 0; j < reduction->count && !gn_failed(status); j++)
    sink.results[first + j] = gn_finish(scope, &totals[j]);
  return status;
}

// ---- Through the passes

static GnReal* visit_in_full(void* call, N_Vector v, GnRole role) {
  return gn_call_operand(call, v, role);
}

static void make_pass(GnCall* call, const GnQuery* query, Sink sink) {
  GnReduction reduction;
  for (size_t first = 0; first < query->count; first += GN_MAX_RESULTS) {
    clear(&reduction, query);
    for (size_t j = first; j < gn_min_size(first + GN_MAX_RESULTS, query->count); j++) {
      call->entry++;
      add_result(query, j, &reduction, visit_in_full, call);
      gn_call_check_overlap(call, reduction.z, reduction.x[j - first]);
      gn_call_check_overlap(call, reduction.z, reduction.y[j - first]);
    }
    if (gn_call_is_running(call))
      call->status = run_batch(&call->route, scope_of(query, &call->route, call->length),
                               &reduction, first, sink);
  }
}

static SUNErrCode reduce_in_full(const char* function, const GnQuery* query, GnStatus so_far,
                                 GnReal* results) {
  GnCall call;
  for (gn_call_begin(&call, function, GN_REDUCTION_POLICY, so_far); gn_call_next_pass(&call);)
    make_pass(&call, query, (Sink){.results = results});
  if (call.refused || (call.length > 0 && !gn_failed(call.status))) return call.status.code;
  for (size_t j = 0; j < query->count; j++)
    results[j] =
        gn_failed(call.status) ? (GnReal)NAN : gn_finish((GnScope){.kind = query->kind}, NULL);
  return call.status.code;
}

SUNErrCode gn_begin_reduce(const char* function, const GnQuery* query, GnBegun* begun) {
  gn_trace_begin(function);
  GnCall call;
  gn_call_begin(&call, function, GN_REDUCTION_POLICY, gn_ok());
  call.waits = false;
  while (gn_call_next_pass(&call)) make_pass(&call, query, (Sink){.begun = begun});
  begun->scope = scope_of(query, &call.route, call.length);
  begun->lead = call.refused ? NULL : call.lead;
  gn_trace_end();
  return call.status.code;
}

// ---- By the short cut

static GnReal* visit_in_routine(void* routine, N_Vector v, GnRole role) {
  (void)role;
  return gn_routine_operand(routine, v, GN_REDUCTION_POLICY);
}

SUNErrCode gn_reduce(const char* function, const GnQuery* query, GnReal* results) {
  gn_trace_begin(function);
  GnRoute route;
  GnRoutine routine = gn_routine(&route);
  GnReduction reduction;
  clear(&reduction, query);
  routine.holds = query->count <= GN_MAX_RESULTS;
  for (size_t j = 0; j < query->count && routine.holds; j++)
    add_result(query, j, &reduction, visit_in_routine, &routine);

  GnStatus status = gn_ok();
  bool done = false;
  if (routine.holds && routine.family) {
    int previous = GN_ONLY_DEVICE;
    status = gn_enter_device(routine.family->device, &previous);
    if (!gn_failed(status))
      status = run_batch(&route, scope_of(query, &route, routine.length), &reduction, 0,
                         (Sink){.results = results});
    done = gn_routine_end(&routine, previous, status);
  }
  const SUNErrCode code = done ? SUN_SUCCESS : reduce_in_full(function, query, status, results);
  gn_trace_end();
  return code;
}
