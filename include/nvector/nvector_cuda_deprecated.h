/* SUNDIALS 8 is announced to declare the vector's own operations, such as N_VLinearSum_Cuda, in a
 * header of this name. Gnomon keeps them in nvector_cuda.h, so either header gives them all. */
#ifndef GNOMON_NVECTOR_CUDA_DEPRECATED_H
#define GNOMON_NVECTOR_CUDA_DEPRECATED_H

#include <nvector/nvector_cuda.h>

#endif
