// What the two files of the begin/end pair share.
#pragma once

#include "nvector/cuda/call.h"

static inline bool gn_call_reduces(const GnCall* call) {
  return call->kind == GN_CALL_REDUCTION || call->kind == GN_CALL_REQUEST;
}

static inline bool gn_call_leaves_work_running(const GnCall* call) {
  return call->kind != GN_CALL_REDUCTION;
}

// Fills in the call from its operands, and makes their device current. Returns false after refusing
// the call.
bool gn_check_operands(GnCall* call);
