#pragma once

#include "runtime/launch.h"

typedef struct GnContext GnContext;

// Where a call's records go, and what must be known of its operands there.
typedef struct {
  GnContext* context;  // that of the first operand
  GnLaunch launch;
  bool deferred;    // all operands are, and are of this family and on the launch's stream
  bool user_owned;  // an array is the caller's: only those can overlap others in part
  bool shared;      // the caller may look at an array without asking, so nothing can be left queued
  bool managed;
  bool binned;  // the first operand asks for binned sums
} GnDispatch;
