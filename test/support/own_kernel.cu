#include "nvector/cuda/call.h"
#include "runtime/launcher.cuh"
#include "support/own_kernel.h"

namespace {

__global__ void add_one_kernel(const GnReal* x, GnReal* z, size_t length) {
  for (size_t i = threadIdx.x; i < length; i += blockDim.x) z[i] = x[i] + 1;
}

}  // namespace

SUNErrCode add_one_in_own_kernel(N_Vector x, N_Vector z) {
  GnOperands operands = {};
  operands.rows = operands.lists = 1;
  operands.x = gn_one(x);
  operands.z = gn_one(z);
  GnCall call;
  if (gn_call_begin(&call, "add_one", GN_CALL_DIRECT, &operands))
    call.status =
        gn_cuda_status(gn::launch_kernel(add_one_kernel, {1, GN_WARP}, call.dispatch.launch,
                                         gn_call_array(&call, &operands.x, 0, 0),
                                         gn_call_array(&call, &operands.z, 0, 0), call.length),
                       "the kernel launch failed");
  return gn_call_end(&call);
}
