#ifndef GNOMON_REDUCTION_POLICY_HPP
#define GNOMON_REDUCTION_POLICY_HPP

#include <gnomon/gnomon.h>

namespace gnomon {

// SUNCudaBlockReduceExecPolicy with a choice of algorithms. The constructor throws
// std::invalid_argument for an unknown algorithm, or unless block is a positive multiple of 32.
class GNOMON_EXPORT ReductionPolicy final : public sundials::cuda::detail::BlockReduceShape {
 public:
  ReductionPolicy(GnomonBlockAlgorithm block_algorithm, GnomonGridAlgorithm grid_algorithm,
                  size_t block, size_t grid = 0, cudaStream_t on = nullptr);

  SUNCudaExecPolicy* clone() const override;
  bool atomic() const override { return grid_algorithm_ == GNOMON_GRID_ATOMIC; }
  GnomonBlockAlgorithm blockAlgorithm() const { return block_algorithm_; }

 private:
  GnomonBlockAlgorithm block_algorithm_;
  GnomonGridAlgorithm grid_algorithm_;
};

}  // namespace gnomon

#endif
