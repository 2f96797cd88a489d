#ifndef SUNDIALS_NVECTOR_CUDA
#error "clients test this macro before they include anything"
#endif

#include <sunmemory/sunmemory_cuda.h>
// After the smaller header, which must stand alone too.
#include <nvector/nvector_cuda.h>

SUNCudaExecPolicy* policy_of(N_Vector v);
SUNCudaExecPolicy* policy_of(N_Vector v) {
  return ((N_VectorContent_Cuda)v->content)->stream_exec_policy;
}
