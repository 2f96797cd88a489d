// Programs that synchronise while steps are still deferred. They are right without kernel fusion,
// and so must be right with it, although those steps reach their stream after the synchronisation.
#include <array>

#include "support/streams.h"

namespace {

// Asks for the doubling of a clone that holds ones. Whatever the queue launches from now on is held
// up on its stream.
void double_and_synchronise(N_Vector clone, cudaStream_t stream) {
  N_VScale(2, clone, clone);
  CHECK_OK(cudaStreamSynchronize(stream));
  keep_busy(stream);
}

using Action = void (*)(N_Vector clone, N_Vector sibling);

// What a program may do between its synchronisation and its use of the clone. All but the first
// launch the queue.
constexpr std::array<Action, 6> kInterludes = {
    [](N_Vector, N_Vector) {},
    [](N_Vector clone, N_Vector) { CHECK_OK(Gnomon_Flush(clone)); },
    [](N_Vector clone, N_Vector) { CHECK_OK(Gnomon_SetDeferred(clone, SUNFALSE)); },
    [](N_Vector, N_Vector sibling) { CHECK(N_VGetDeviceArrayPointer(sibling)); },
    [](N_Vector, N_Vector sibling) { N_VConst(0, sibling); },
    [](N_Vector clone, N_Vector) {
      N_VSetHostArrayPointer_Cuda(N_VGetHostArrayPointer_Cuda(clone), clone);
    }};

N_Vector new_shared_sibling(N_Vector clone) {
  N_Vector sibling = N_VClone(clone);
  CHECK(N_VGetDeviceArrayPointer(sibling));
  return sibling;
}

cudaStream_t current_stream;

class FollowingPolicy : public SUNCudaBlockReduceExecPolicy {
 public:
  FollowingPolicy() : SUNCudaBlockReduceExecPolicy(256) {}
  const cudaStream_t* stream() const override { return &current_stream; }
  SUNCudaExecPolicy* clone() const override { return new FollowingPolicy; }
};

N_Vector new_following_clone() {
  current_stream = new_stream();
  N_Vector clone = new_deferred_clone(current_stream);
  FollowingPolicy policy;
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(clone, &policy, &policy));
  return clone;
}

using Reader = Real (*)(N_Vector clone);

// Each kind of later work.
constexpr std::array<Reader, 7> kReaders = {
    N_VMaxNorm,
    last_of,
    [](N_Vector clone) { return last_in(Gnomon_BorrowDeviceArray(clone), current_stream); },
    [](N_Vector clone) { return last_in(N_VGetDeviceArrayPointer(clone), nullptr); },
    [](N_Vector clone) {
      N_VAddConst(clone, 1, clone);
      return N_VMaxNorm(clone) - 1;
    },
    [](N_Vector clone) {
      CHECK_OK(Gnomon_SetDeferred(clone, SUNFALSE));
      N_VAddConst(clone, 1, clone);
      return last_of(clone) - 1;
    },
    [](N_Vector clone) {
      CHECK_OK(N_VSetKernelExecPolicy_Cuda(clone, nullptr, nullptr));
      return N_VMaxNorm(clone);
    }};

Real last_when_freed;

// As an arena does, whose next user may be on any stream.
SUNErrCode read_and_free(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  if (memory->type == SUNMEMTYPE_DEVICE && last_when_freed == 0)
    last_when_freed = last_in(static_cast<const Real*>(memory->ptr), nullptr);
  return SUNMemoryHelper_Dealloc_Cuda(helper, memory, queue);
}

}  // namespace

ORDERING_TEST(a_pointer_that_is_fetched_afterwards_is_current_on_any_stream) {
  for (const Action& interlude : kInterludes) {
    describe_case("interlude %td", &interlude - kInterludes.data());
    cudaStream_t stream = new_stream();
    N_Vector clone = new_deferred_clone(stream);
    N_Vector sibling = new_shared_sibling(clone);
    double_and_synchronise(clone, stream);
    interlude(clone, sibling);
    CHECK_EQ(last_in(N_VGetDeviceArrayPointer(clone), nullptr), 2);
    DESTROY(clone, sibling);
    CHECK_OK(cudaStreamDestroy(stream));
  }
}

ORDERING_TEST(later_work_follows_them_when_a_policy_gives_another_stream) {
  for (const Reader& read : kReaders) {
    for (const Action& interlude : kInterludes) {
      describe_case("reader %td, interlude %td", &read - kReaders.data(),
                    &interlude - kInterludes.data());
      N_Vector clone = new_following_clone();
      N_Vector sibling = new_shared_sibling(clone);
      cudaStream_t first = current_stream;
      cudaStream_t second = new_stream();
      double_and_synchronise(clone, first);
      interlude(clone, sibling);
      current_stream = second;
      CHECK_EQ(read(clone), 2);
      DESTROY(clone, sibling);
      CHECK_OK(cudaStreamDestroy(first));
      CHECK_OK(cudaStreamDestroy(second));
    }
  }
}

ORDERING_TEST(later_work_follows_them_when_their_stream_has_been_destroyed) {
  N_Vector clone = new_following_clone();
  double_and_synchronise(clone, current_stream);
  CHECK_OK(Gnomon_Flush(clone));
  CHECK_OK(cudaStreamDestroy(current_stream));
  current_stream = new_stream();
  CHECK_EQ(N_VMaxNorm(clone), 2);
  CHECK_OK(cudaStreamDestroy(current_stream));
  DESTROY(clone);
}

TEST(a_policy_that_overrides_its_stream_keeps_the_fusion) {
  N_Vector clone = new_following_clone();
  const uint64_t launches = counter_of(clone, GNOMON_COUNTER_LAUNCHES);
  N_VScale(2, clone, clone);
  N_VAddConst(clone, 1, clone);
  CHECK_EQ(N_VMin(clone), 3);
  CHECK_EQ(counter_of(clone, GNOMON_COUNTER_LAUNCHES), launches + 1);
  DESTROY(clone);
  CHECK_OK(cudaStreamDestroy(current_stream));
}

ORDERING_TEST(they_have_ended_before_a_callers_helper_gets_the_memory_back) {
  cudaStream_t stream = new_stream();
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  helper->ops->dealloc = read_and_free;
  N_Vector root = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  CHECK_OK(Gnomon_SetStream(root, stream));
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector clone = fill_ramp(N_VClone(root), 1, 0);
  double_and_synchronise(clone, stream);
  last_when_freed = 0;
  DESTROY(clone, root);
  CHECK_EQ(last_when_freed, 2);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  CHECK_OK(cudaStreamDestroy(stream));
}
