// Vectors over helpers as callers write them, which are often barely helpers at all.
#include <math.h>
#include <stdlib.h>

#include "support/user_code.h"
#include "support/vectors.h"

enum { N = 5000 };

static struct {
  int live, requests, failing_request;
  bool fake_pinned;  // answers a request for pinned memory with pageable memory
} books;

// Refuses pinned memory, and never sets `bytes`.
static SUNErrCode allocate(SUNMemoryHelper helper, SUNMemory* result, size_t bytes,
                           SUNMemoryType type, void* queue) {
  (void)helper, (void)queue;
  if (type == SUNMEMTYPE_PINNED && !books.fake_pinned) return -1;
  if (++books.requests == books.failing_request) return -1;
  SUNMemory memory = *result = calloc(1, sizeof *memory);
  CHECK(memory);
  memory->type = type;
  memory->own = SUNTRUE;
  memory->ptr = type == SUNMEMTYPE_DEVICE ? new_array(bytes / sizeof(Real) + 1) : malloc(bytes);
  books.live++;
  return SUN_SUCCESS;
}

static SUNErrCode deallocate(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  (void)helper, (void)queue;
  CHECK(memory->own);
  if (memory->type == SUNMEMTYPE_DEVICE)
    free_array(memory->ptr);
  else
    free(memory->ptr);
  free(memory);
  books.live--;
  return SUN_SUCCESS;
}

static SUNErrCode plain_copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                             void* queue) {
  (void)helper, (void)queue;
  return cudaMemcpy(to->ptr, from->ptr, bytes, cudaMemcpyDefault) == cudaSuccess ? 0 : -1;
}

static SUNMemoryHelper clone_self(SUNMemoryHelper helper) { return helper; }

static SUNMemoryHelper clone_nothing(SUNMemoryHelper helper) {
  (void)helper;
  return NULL;
}

static SUNMemoryHelper new_minimal_helper(void) {
  books.live = books.requests = books.failing_request = 0;
  books.fake_pinned = false;
  SUNMemoryHelper helper = SUNMemoryHelper_NewEmpty(sunctx);
  helper->ops->alloc = allocate;
  helper->ops->dealloc = deallocate;
  helper->ops->copy = plain_copy;
  return helper;
}

static void free_helper(SUNMemoryHelper helper) {
  free(helper->ops);
  free(helper);
}

// On a non-blocking stream, which a plain cudaMemcpy knows nothing of.
static void check_serves(SUNMemoryHelper helper) {
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  CHECK(x);
  CHECK_GT(books.live, 0);
  CHECK_OK(Gnomon_SetStream(x, stream));
  N_Vector y = N_VClone(x);
  for (size_t i = 0; i < N; i++) N_VGetArrayPointer(x)[i] = 1;
  keep_busy(NULL);
  N_VCopyToDevice_Cuda(x);
  keep_busy(stream);
  N_VScale(3, x, y);
  N_VCopyFromDevice_Cuda(y);
  CHECK_EQ(N_VGetArrayPointer(y)[N - 1], 3);
  CHECK_EQ(N_VDotProd(x, y), 3 * N);
  DESTROY(x, y);
  CHECK_EQ(books.live, 0);
  free_helper(helper);
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
}

ORDERING_TEST(a_helper_needs_only_alloc_dealloc_and_copy) { check_serves(new_minimal_helper()); }

TEST(a_helper_may_be_its_own_clone) {
  SUNMemoryHelper helper = new_minimal_helper();
  helper->ops->clone = clone_self;
  check_serves(helper);
}

TEST(the_built_in_copies_ignore_a_foreign_content) {
  static char content;
  SUNMemoryHelper helper = new_minimal_helper();
  helper->content = &content;
  helper->ops->copy = SUNMemoryHelper_Copy_Cuda;
  helper->ops->copyasync = SUNMemoryHelper_CopyAsync_Cuda;
  check_serves(helper);
}

TEST(a_helpers_pageable_memory_is_not_used_as_pinned) {
  SUNMemoryHelper helper = new_minimal_helper();
  books.fake_pinned = true;
  check_serves(helper);
}

TEST(clones_outlive_the_callers_helper) {
  SUNMemoryHelper helper = new_minimal_helper();
  N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  N_Vector y = N_VClone(x);
  DESTROY(x);
  free_helper(helper);
  CHECK_EQ(N_VL1Norm(fill_ramp(y, 1, 0)), N);
  DESTROY(y);
  CHECK_EQ(books.live, 0);
}

TEST(any_allocation_of_a_helper_may_fail) {
  SUNMemoryHelper helper = new_minimal_helper();
  do {
    books.requests = 0;
    describe_case("request %d fails", ++books.failing_request);
    N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
    N_Vector y = x ? N_VClone_Cuda(x) : NULL;
    const Real norm = y ? N_VL1Norm(fill_ramp(y, 1, 0)) : (Real)NAN;
    if (books.requests >= books.failing_request) {
      CHECK_NAN(norm);
      CHECK_REPORT("the memory helper could not allocate");
    } else {
      CHECK_EQ(norm, N);
    }
    DESTROY(x, y);
    CHECK_EQ(books.live, 0);
  } while (books.requests >= books.failing_request);
  CHECK_EQ(books.failing_request, (on_gpu() ? 6 : 3));
  free_helper(helper);
}

TEST(an_unusable_helper_is_refused) {
  SUNMemoryHelper helper = new_minimal_helper();
  helper->ops->clone = clone_nothing;
  CHECK(!N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx));
  CHECK_REPORT("could not be cloned");
  helper->ops->copy = NULL;
  CHECK(!N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx));
  CHECK_REPORT("lacks alloc, dealloc or copy");
  free_helper(helper);
}
