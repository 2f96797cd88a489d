// What C and C++ see, for the Fortran test to compare with what it asked for.
#include <nvector/nvector_cuda.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

extern "C" {

// A bit for each fused and array operation, in the order of the header.
int enabled_operations(N_Vector v) {
  const auto& ops = *v->ops;
  int bits = 0;
  int bit = 1;
  for (const bool enabled :
       {ops.nvlinearcombination != nullptr, ops.nvscaleaddmulti != nullptr,
        ops.nvdotprodmulti != nullptr, ops.nvlinearsumvectorarray != nullptr,
        ops.nvscalevectorarray != nullptr, ops.nvconstvectorarray != nullptr,
        ops.nvwrmsnormvectorarray != nullptr, ops.nvwrmsnormmaskvectorarray != nullptr,
        ops.nvscaleaddmultivectorarray != nullptr, ops.nvlinearcombinationvectorarray != nullptr}) {
    if (enabled) bits += bit;
    bit *= 2;
  }
  return bits;
}

int constants_match(const int* values, int count) {
  const std::initializer_list<int> expected = {GNOMON_BACKEND_UNSET,
                                               GNOMON_BACKEND_CUDA,
                                               GNOMON_BACKEND_HOST,
                                               GNOMON_BACKEND_AUTO,
                                               GNOMON_BLOCK_SHUFFLE,
                                               GNOMON_BLOCK_RAKING,
                                               GNOMON_BLOCK_RAKING_COMMUTATIVE,
                                               GNOMON_GRID_ORDERED,
                                               GNOMON_GRID_ATOMIC,
                                               GNOMON_SUMS_ORDERED,
                                               GNOMON_SUMS_BINNED,
                                               GNOMON_COUNTER_OPERATIONS,
                                               GNOMON_COUNTER_LAUNCHES,
                                               GNOMON_COUNTER_WAITS,
                                               GNOMON_COUNTER_BYTES_MOVED,
                                               GNOMON_COUNTER_BYTES_SAVED};
  return static_cast<int>(std::equal(values, values + count, expected.begin(), expected.end()));
}

int index_bits() { return 8 * sizeof(sunindextype); }

// The block size, the grid size for 1024 elements, whether it is atomic, and the block algorithm.
void describe_policy(const SUNCudaExecPolicy* policy, int* description) {
  const auto* reduction = dynamic_cast<const gnomon::ReductionPolicy*>(policy);
  description[0] = static_cast<int>(policy->blockSize());
  description[1] = static_cast<int>(policy->gridSize(1024));
  description[2] = static_cast<int>(policy->atomic());
  description[3] = reduction != nullptr ? reduction->blockAlgorithm() : GNOMON_BLOCK_SHUFFLE;
}

const SUNCudaExecPolicy* reduction_policy_of(N_Vector v) {
  return static_cast<N_VectorContent_Cuda>(v->content)->reduce_exec_policy;
}

// Sets the sticky error of v, through a policy that no launch can follow.
void fail_a_launch(N_Vector v) {
  auto& policy = static_cast<N_VectorContent_Cuda>(v->content)->stream_exec_policy;
  SUNCudaThreadDirectExecPolicy no_threads(0);
  SUNCudaExecPolicy* const own = std::exchange(policy, &no_threads);
  N_VConst(0, v);
  policy = own;
}

// The host backend only stores a stream, so there any address will do.
cudaStream_t some_stream(N_Vector v) {
  cudaStream_t stream = nullptr;
  if (Gnomon_GetVectorBackend(v) == GNOMON_BACKEND_HOST) return reinterpret_cast<cudaStream_t>(v);
  return cudaStreamCreate(&stream) == cudaSuccess ? stream : nullptr;
}
}
