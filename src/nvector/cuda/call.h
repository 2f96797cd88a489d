// One call of a vector operation. The entry point goes over its operands in a loop,
//
//   while (gn_call_next_pass(&call)) { ... gn_call_operand(&call, x, ...) ... }
//
// and the call decides which passes it needs. So an operation lists its operands once, allocates
// nothing whatever their number, and has checked them all before it changes any.
#pragma once

#include "nvector/cuda/context/route.h"
#include "nvector/cuda/vector.h"

typedef enum {
  GN_PASS_NONE,
  GN_PASS_CHECK,
  GN_PASS_FLUSH,  // if an operand has a queue that the call cannot join
  GN_PASS_JOIN,   // with several streams: the call's stream waits for the operands'
  GN_PASS_RUN,
  GN_PASS_FORK,  // and afterwards theirs for the call's
  GN_PASS_MARK,  // after a failure
  GN_PASS_DONE
} GnPass;

// How an error names an operand, and whether the call writes it.
typedef enum { GN_FIRST_INPUT, GN_SECOND_INPUT, GN_MASK, GN_OUTPUT } GnRole;

typedef struct {
  const char* function;
  GnPolicyRole kind;
  bool waits;  // so it leaves nothing behind to order or to wait for
  GnPass pass;
  size_t entry;  // the single operation that this pass has reached, from 1, for messages

  // Found by the first pass. The lead is the first operand, whose policy the call follows.
  N_Vector lead;
  SUNContext sunctx;
  size_t length;
  GnRoute route;
  int previous_device;
  bool on_gpu;
  bool any_other_stream;
  bool any_queue;
  GnStatus earlier;  // the mark on an operand's family

  cudaStream_t last_ordered;  // spares a row of operands on one stream an event each
  GnStatus status;            // the call's own failure
  bool refused;               // the operands were bad, and nothing has changed
  struct {
    GnRole role;
    size_t entry;
    N_Vector vector;
  } culprit;
} GnCall;

// If `so_far` is a failure, the call has been tried already, and is only to be marked and reported.
void gn_call_begin(GnCall* call, const char* function, GnPolicyRole kind, GnStatus so_far);

// Ends one pass and begins the next. False when the call is over and any failure reported.
bool gn_call_next_pass(GnCall* call);

// Does to v what the present pass requires, and returns its array, or NULL if v is bad.
GnReal* gn_call_operand(GnCall* call, N_Vector v, GnRole role);

// Refuses the call if an output covers only part of an input, which would be a race.
void gn_call_check_overlap(GnCall* call, const GnReal* output, const GnReal* input);

// Whether work should go to an executor now.
static inline bool gn_call_is_running(const GnCall* call) {
  return call->pass == GN_PASS_RUN && !gn_failed(call->status);
}

// For many-vector calls, before anything else: reports a count under 1 or a NULL array. The
// context is that of `any`, which may be NULL.
static inline SUNErrCode gn_check_lists(const char* function, N_Vector any, int count,
                                        bool all_given) {
  if (count >= 1 && all_given) return SUN_SUCCESS;
  return gn_report_status(any ? any->sunctx : NULL, function,
                          count < 1
                              ? gn_failure(SUN_ERR_ARG_OUTOFRANGE, "a count must be at least 1")
                              : gn_failure(SUN_ERR_ARG_CORRUPT,
                                           "an array of vectors, coefficients or results is NULL"));
}

// SUNDIALS reads the first vector of a list whatever the count, so it is safe to.
static inline N_Vector gn_first_of(const N_Vector* list) { return list ? list[0] : NULL; }
