// The value that moves up the layers of a reduction: one partial for each result of a batch.
#pragma once

#include "nvector/cuda/ir/combiners.h"
#include "runtime/intrinsics.cuh"

namespace gn {

template <GnCombiner Combiner, unsigned Batch>
struct Partials {
  static constexpr GnCombiner kCombiner = Combiner;
  static constexpr unsigned kBatch = Batch;

  GnReal value[Batch];

  template <typename Source>
  static GN_DEVICE Partials from(Source source) {
    Partials partials;
#pragma unroll
    for (unsigned j = 0; j < Batch; j++) partials.value[j] = source(j);
    return partials;
  }

  static GN_DEVICE Partials identity() {
    return from([](unsigned /*j*/) { return gn_identity(Combiner); });
  }

  // Takes in the partials that follow these.
  GN_DEVICE void join(const Partials& right) {
#pragma unroll
    for (unsigned j = 0; j < Batch; j++) value[j] = gn_combine(Combiner, value[j], right.value[j]);
  }
};

// The results that this block works on. The last batch of a launch may be short.
struct Results {
  unsigned first;
  unsigned count;
};

}  // namespace gn
