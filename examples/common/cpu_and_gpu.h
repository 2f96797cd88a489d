// Marks a formula that both a C loop and a kernel call. Compiled without contraction, it gives both
// the same bits.
#pragma once

#ifdef __CUDACC__
#define CPU_AND_GPU static inline __host__ __device__
#else
#define CPU_AND_GPU static inline
#endif
