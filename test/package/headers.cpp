#include <nvector/nvector_cuda.h>

static_assert(sizeof(SUNCudaThreadDirectExecPolicy) > sizeof(cudaStream_t), "the classes are seen");
