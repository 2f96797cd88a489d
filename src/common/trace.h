// NVTX ranges, which show operations by name in Nsight. Without the option GNOMON_NVTX they compile
// to nothing.
#pragma once

#ifdef GN_NVTX
#include <nvtx3/nvToolsExt.h>

static inline void gn_trace_begin(const char* function) { (void)nvtxRangePushA(function); }
static inline void gn_trace_end(void) { (void)nvtxRangePop(); }
#else
static inline void gn_trace_begin(const char* function) { (void)function; }
static inline void gn_trace_end(void) {}
#endif
