// A stand-in for NVTX. The ranges of each thread can be seen through emulator.h.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int nvtxRangePushA(const char* name);
int nvtxRangePop(void);

#ifdef __cplusplus
}
#endif
