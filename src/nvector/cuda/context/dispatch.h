#pragma once

#include "runtime/launch.h"

typedef struct GnContext GnContext;

// Where a call's work goes, and what the queue and the backend must know about its operands.
typedef struct {
  GnContext* context;  // that of the first operand
  GnLaunch launch;
  // The work may be queued: every operand has kernel fusion on, belongs to this context and is on
  // the launch's stream.
  bool deferred;
  // An array belongs to the caller. Only such arrays can overlap others in part.
  bool user_owned;
  // The caller may hold a pointer to an operand's array, so no work may be left in the queue.
  bool shared;
  size_t share_epoch;  // the context's, from before the operands were looked at
  bool managed;
  bool binned;  // the first operand asks for binned sums
} GnDispatch;
