// The policy classes, users' subclasses, and the C functions that make policies. This file is built
// without RTTI, as some users' code is.
#include <memory>
#include <stdexcept>
#include <utility>

#include "support/vectors.h"

namespace {

using Owned = std::unique_ptr<SUNCudaExecPolicy>;

// A handle that is only compared, never used.
cudaStream_t some_stream() {
  static char place;
  return reinterpret_cast<cudaStream_t>(&place);
}

void check_shape(const SUNCudaExecPolicy& policy, size_t block, size_t grid_for_1000, bool atomic) {
  CHECK_EQ(policy.blockSize(), block);
  CHECK_EQ(policy.gridSize(1000), grid_for_1000);
  CHECK_EQ(policy.atomic(), atomic);
}

// As the class, as its clones, and as C makes it.
void check_policy(const SUNCudaExecPolicy& policy, SUNCudaExecPolicy* from_c, size_t block,
                  size_t grid_for_1000, bool atomic) {
  const Owned copy(policy.clone());
  const Owned moved(policy.clone_new_stream(some_stream()));
  for (const SUNCudaExecPolicy* each :
       std::initializer_list<const SUNCudaExecPolicy*>{&policy, copy.get(), moved.get(), from_c})
    check_shape(*each, block, grid_for_1000, atomic);
  CHECK(*policy.stream() == nullptr && *copy->stream() == nullptr);
  CHECK_SAME(*moved->stream(), some_stream());
  CHECK_SAME(*from_c->stream(), some_stream());
  Gnomon_FreePolicy(from_c);
}

template <typename Policy>
bool refuses_block(size_t block) {
  try {
    return Policy(block).blockSize() != block;
  } catch (const std::invalid_argument&) {
    return true;
  }
}

struct Habits {
  size_t block = 100;
  cudaStream_t stream = nullptr;
  bool throws = false;
};

class UsersPolicy : public SUNCudaExecPolicy {
 public:
  explicit UsersPolicy(const Habits* habits) : habits_(habits) {}
  size_t gridSize(size_t /*n*/, size_t /*block*/) const override { return 2; }
  size_t blockSize(size_t /*n*/, size_t /*grid*/) const override { return habits_->block; }
  const cudaStream_t* stream() const override { return &habits_->stream; }
  SUNCudaExecPolicy* clone() const override {
    if (habits_->throws) throw std::runtime_error("no");
    return new UsersPolicy(*this);
  }

 private:
  const Habits* habits_;
};

}  // namespace

TEST(each_policy_class_gives_its_block_and_grid_size) {
  static_assert(sundials::cuda::WARP_SIZE == 32 && sundials::cuda::MAX_BLOCK_SIZE == 1024 &&
                sundials::cuda::MAX_WARPS == 32);
  cudaStream_t on = some_stream();
  check_policy(SUNCudaThreadDirectExecPolicy(300), Gnomon_NewThreadDirectPolicy(300, on, sunctx),
               300, 4, false);
  check_policy(SUNCudaGridStrideExecPolicy(10, 7), Gnomon_NewGridStridePolicy(10, 7, on, sunctx),
               10, 7, false);
  check_policy(SUNCudaBlockReduceExecPolicy(64), Gnomon_NewBlockReducePolicy(64, 0, on, sunctx), 64,
               8, false);
  check_policy(SUNCudaBlockReduceAtomicExecPolicy(64, 3),
               Gnomon_NewBlockReduceAtomicPolicy(64, 3, on, sunctx), 64, 3, true);
  check_policy(
      gnomon::ReductionPolicy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ATOMIC, 128),
      Gnomon_NewReductionPolicy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ATOMIC, 128, 0, on, sunctx), 128,
      4, true);
}

TEST(a_reduction_block_is_whole_warps) {
  CHECK(refuses_block<SUNCudaBlockReduceExecPolicy>(0));
  CHECK(refuses_block<SUNCudaBlockReduceExecPolicy>(48));
  CHECK(refuses_block<SUNCudaBlockReduceAtomicExecPolicy>(1));
  CHECK(!refuses_block<SUNCudaBlockReduceAtomicExecPolicy>(32));
}

TEST(the_c_policy_constructors_report_bad_sizes) {
  CHECK(Gnomon_NewBlockReducePolicy(48, 0, nullptr, sunctx) == nullptr);
  CHECK_REPORT("Gnomon_NewBlockReducePolicy: a reduction's block size must be a positive multiple");
  CHECK(Gnomon_NewThreadDirectPolicy(0, nullptr, sunctx) == nullptr);
  CHECK_REPORT("from 1 to 1024");
  CHECK(Gnomon_NewReductionPolicy(static_cast<GnomonBlockAlgorithm>(3), GNOMON_GRID_ORDERED, 32, 0,
                                  nullptr, sunctx) == nullptr);
  CHECK_REPORT("unknown block algorithm");
}

// Callers work out the grid from the length, and a rank of an MPI program may have no elements.
TEST(a_grid_of_zero_suits_an_empty_vector_alone) {
  const Owned policy(Gnomon_NewGridStridePolicy(32, 0, nullptr, sunctx));
  CHECK(policy != nullptr);
  N_Vector empty = N_VNew_Cuda(0, sunctx);
  N_Vector x = N_VNew_Cuda(1, sunctx);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(empty, policy.get(), policy.get()));
  CHECK_OK(Gnomon_SetStream(empty, nullptr));
  N_VConst(1, empty);
  CHECK_EQ(N_VL1Norm(empty), 0);
  CHECK_EQ(N_VSetKernelExecPolicy_Cuda(x, policy.get(), nullptr), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("grid size must be at least 1");
  DESTROY(empty, x);
}

TEST(setting_a_policy_copies_it_and_null_restores_the_default) {
  N_Vector x = new_ramp(1000, 1, 0);
  N_VectorContent_Cuda content = content_of(x);
  {
    SUNCudaGridStrideExecPolicy streaming(10, 7);
    SUNCudaBlockReduceAtomicExecPolicy reduction(64);
    CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, &streaming, &reduction));
  }
  CHECK_OK(
      N_VSetKernelExecPolicy_Cuda(x, content->stream_exec_policy, content->reduce_exec_policy));
  N_Vector y = N_VCloneEmpty(x);
  CHECK_EQ(N_VL1Norm(x), 1000);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, nullptr, nullptr));
  check_shape(*content->stream_exec_policy, 256, 4, false);
  check_shape(*content->reduce_exec_policy, 256, 2, false);
  check_shape(*content_of(y)->stream_exec_policy, 10, 7, false);
  check_shape(*content_of(y)->reduce_exec_policy, 64, 8, true);
  DESTROY(x, y);
}

TEST(a_refused_policy_leaves_the_old_ones) {
  N_Vector x = new_ramp(1000, 1, 0);
  SUNCudaThreadDirectExecPolicy good(32);
  SUNCudaBlockReduceExecPolicy too_large(2048);
  CHECK_EQ(N_VSetKernelExecPolicy_Cuda(x, &good, &too_large), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("N_VSetKernelExecPolicy_Cuda: a policy's block size must be from 1 to 1024");
  CHECK_EQ(content_of(x)->stream_exec_policy->blockSize(), 256);
  CHECK_EQ(N_VL1Norm(x), 1000);
  DESTROY(x);
}

TEST(a_subclass_serves_as_either_policy_and_is_asked_at_every_call) {
  Habits habits;
  UsersPolicy policy(&habits);
  N_Vector x = new_ramp(5000, 1, 0);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, &policy, &policy));
  if (on_gpu()) habits.stream = new_stream();
  N_VScale(2, x, x);
  CHECK_EQ(N_VL1Norm(x), 10000);
  habits.block = 1;
  CHECK_EQ(N_VL1Norm(x), 10000);

  cudaStream_t seen = some_stream();
  CHECK_OK(Gnomon_GetStream(x, &seen));
  CHECK_SAME(seen, habits.stream);
  CHECK_EQ(Gnomon_SetStream(x, some_stream()), SUN_ERR_ARG_INCOMPATIBLE);
  CHECK_REPORT("overrides stream()");
  DESTROY(x);
  if (on_gpu()) CHECK_OK(cudaStreamDestroy(habits.stream));
}

TEST(an_exception_from_a_policy_is_caught_and_reported) {
  Habits habits;
  UsersPolicy policy(&habits);
  N_Vector x = N_VNew_Cuda(10, sunctx);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, nullptr, &policy));
  habits.throws = true;
  CHECK(N_VClone_Cuda(x) == nullptr);
  CHECK_REPORT("N_VClone_Cuda: an execution policy threw an exception");
  CHECK_EQ(N_VSetKernelExecPolicy_Cuda(x, nullptr, &policy), SUN_ERR_USER_FCN_FAIL);
  CHECK_REPORT("threw");
  DESTROY(x);
}

namespace {

// Stands in for another thread that fetches a vector's pointer in the middle of a call.
class FetchingPolicy : public SUNCudaThreadDirectExecPolicy {
 public:
  explicit FetchingPolicy(N_Vector* target) : SUNCudaThreadDirectExecPolicy(256), target_(target) {}
  const cudaStream_t* stream() const override {
    if (*target_ != nullptr) N_VGetDeviceArrayPointer(std::exchange(*target_, nullptr));
    return &stream_;
  }
  SUNCudaExecPolicy* clone() const override { return new FetchingPolicy(*this); }

 private:
  N_Vector* target_;
};

}  // namespace

// The host backend never asks a policy, so there nothing is fetched and the step stays queued.
TEST(a_step_is_not_left_queued_if_its_input_becomes_shared_during_the_call) {
  N_Vector root = N_VNew_Cuda(10, sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector x = fill_ramp(N_VClone(root), 1, 0);
  N_Vector z = N_VClone(root);
  N_Vector target = nullptr;
  FetchingPolicy policy(&target);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(z, &policy, nullptr));
  target = x;
  N_VScale(2, x, z);
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_LAUNCHES), on_gpu() ? 1 : 0);
  DESTROY(root, x, z);
}
