// Execution policies: the stream and the launch shape of a vector's kernels.
//
// Gnomon launches on stream(), with blockSize() threads or as many as the kernel can afford, and
// treats gridSize(n) as an upper bound. Subclasses may override any of the virtual functions.
#ifndef GNOMON_SUNDIALS_CUDA_POLICIES_HPP
#define GNOMON_SUNDIALS_CUDA_POLICIES_HPP

#include <cuda_runtime.h>
#include <gnomon/export.h>
#include <sundials/sundials_types.h>

#include <cstddef>
#include <cstdio>
#include <stdexcept>

namespace sundials {
namespace cuda {

constexpr sunindextype WARP_SIZE = 32;
constexpr sunindextype MAX_BLOCK_SIZE = 1024;
constexpr sunindextype MAX_WARPS = MAX_BLOCK_SIZE / WARP_SIZE;

// Code compiled against SUNDIALS's header calls these objects: keep the virtuals in this order.
class GNOMON_EXPORT ExecPolicy {
 public:
  ExecPolicy(cudaStream_t on = nullptr) : stream_(on) {}
  ExecPolicy(const ExecPolicy&) = default;
  ExecPolicy& operator=(const ExecPolicy&) = default;

  virtual size_t gridSize(size_t n = 0, size_t block = 0) const = 0;
  virtual size_t blockSize(size_t n = 0, size_t grid = 0) const = 0;
  virtual const cudaStream_t* stream() const { return &stream_; }
  virtual ExecPolicy* clone() const = 0;
  virtual bool atomic() const { return false; }
  virtual ~ExecPolicy() = default;

  // A copy on another stream, which the caller deletes.
  ExecPolicy* clone_new_stream(cudaStream_t on) const {
    ExecPolicy* const copy = clone();
    if (copy != nullptr) copy->stream_ = on;
    return copy;
  }

 protected:
  cudaStream_t stream_;
};

namespace detail {

// Blocks that cover n elements, `each` to a block.
inline size_t blocksFor(size_t n, size_t each) { return n == 0 ? 0 : (n - 1) / each + 1; }

class GNOMON_EXPORT FixedBlock : public ExecPolicy {
 public:
  size_t blockSize(size_t /*n*/ = 0, size_t /*grid*/ = 0) const override { return threads_; }

 protected:
  FixedBlock(size_t block, cudaStream_t on) : ExecPolicy(on), threads_(block) {}
  size_t threads_;
};

class GNOMON_EXPORT BlockReduceShape : public FixedBlock {
 public:
  size_t gridSize(size_t n = 0, size_t /*block*/ = 0) const override {
    return blocks_ != 0 ? blocks_ : blocksFor(n, 2 * threads_);
  }

 protected:
  BlockReduceShape(size_t block, size_t grid, cudaStream_t on)
      : FixedBlock(block, on), blocks_(grid) {
    if (block == 0 || block % static_cast<size_t>(WARP_SIZE) != 0)
      throw std::invalid_argument("a reduction's block size must be a positive multiple of 32");
  }

 private:
  size_t blocks_;
};

}  // namespace detail

// As many blocks as give each element a thread.
class GNOMON_EXPORT ThreadDirectExecPolicy : public detail::FixedBlock {
 public:
  ThreadDirectExecPolicy(size_t block, cudaStream_t on = nullptr) : FixedBlock(block, on) {}
  size_t gridSize(size_t n = 0, size_t /*block*/ = 0) const override {
    return detail::blocksFor(n, threads_);
  }
  ExecPolicy* clone() const override { return new ThreadDirectExecPolicy(*this); }
};

// A fixed number of blocks, which stride over the vector.
class GNOMON_EXPORT GridStrideExecPolicy : public detail::FixedBlock {
 public:
  GridStrideExecPolicy(size_t block, size_t grid, cudaStream_t on = nullptr)
      : FixedBlock(block, on), blocks_(grid) {}
  size_t gridSize(size_t /*n*/ = 0, size_t /*block*/ = 0) const override { return blocks_; }
  ExecPolicy* clone() const override { return new GridStrideExecPolicy(*this); }

 private:
  size_t blocks_;
};

// Reductions whose blocks combine in a fixed order. A grid of 0 is chosen from the length.
// Throws std::invalid_argument unless block is a positive multiple of 32.
class GNOMON_EXPORT BlockReduceExecPolicy : public detail::BlockReduceShape {
 public:
  BlockReduceExecPolicy(size_t block, size_t grid = 0, cudaStream_t on = nullptr)
      : BlockReduceShape(block, grid, on) {}
  ExecPolicy* clone() const override { return new BlockReduceExecPolicy(*this); }
};

// The same, but blocks combine through atomics, so the last bits of a sum vary from run to run.
class GNOMON_EXPORT BlockReduceAtomicExecPolicy : public detail::BlockReduceShape {
 public:
  BlockReduceAtomicExecPolicy(size_t block, size_t grid = 0, cudaStream_t on = nullptr)
      : BlockReduceShape(block, grid, on) {}
  ExecPolicy* clone() const override { return new BlockReduceAtomicExecPolicy(*this); }
  bool atomic() const override { return true; }
};

}  // namespace cuda
}  // namespace sundials

using SUNCudaExecPolicy = sundials::cuda::ExecPolicy;
using SUNCudaThreadDirectExecPolicy = sundials::cuda::ThreadDirectExecPolicy;
using SUNCudaGridStrideExecPolicy = sundials::cuda::GridStrideExecPolicy;
using SUNCudaBlockReduceExecPolicy = sundials::cuda::BlockReduceExecPolicy;
using SUNCudaBlockReduceAtomicExecPolicy = sundials::cuda::BlockReduceAtomicExecPolicy;

#endif
