// Constructors, clones, pointers and who owns what.
#include <stddef.h>
#include <stdlib.h>

#include "support/vectors.h"

enum { N = 100 };

TEST(the_content_has_the_fields_of_sundials_own_in_order) {
  typedef struct _N_VectorContent_Cuda Content;
  const size_t offsets[] = {offsetof(Content, length),
                            offsetof(Content, own_helper),
                            offsetof(Content, host_data),
                            offsetof(Content, device_data),
                            offsetof(Content, stream_exec_policy),
                            offsetof(Content, reduce_exec_policy),
                            offsetof(Content, mem_helper),
                            offsetof(Content, priv)};
  for (size_t k = 1; k < COUNT_OF(offsets); k++) CHECK_LT(offsets[k - 1], offsets[k]);
}

TEST(a_new_vector_and_its_clone_have_arrays_policies_and_a_helper) {
  N_Vector v[] = {N_VNew_Cuda(N, sunctx), NULL};
  v[1] = N_VClone(v[0]);
  for (size_t k = 0; k < COUNT_OF(v); k++) {
    N_VectorContent_Cuda content = content_of(v[k]);
    CHECK_EQ(content->length, N);
    CHECK_SAME(v[k]->sunctx, sunctx);
    CHECK(!N_VIsManagedMemory_Cuda(v[k]));
    CHECK_EQ(content->host_data->type, SUNMEMTYPE_HOST);
    CHECK_EQ(content->device_data->type, (on_gpu() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST));
    CHECK_SAME(content->host_data->ptr, N_VGetArrayPointer(v[k]));
    CHECK_SAME(content->device_data->ptr, N_VGetDeviceArrayPointer(v[k]));
    CHECK(content->stream_exec_policy && content->reduce_exec_policy && content->mem_helper);
  }
  CHECK_DIFFERENT(N_VGetDeviceArrayPointer(v[0]), N_VGetDeviceArrayPointer(v[1]));
  DESTROY(v[0], v[1]);
}

TEST(a_managed_vector_has_one_array_that_a_reduction_makes_current) {
  N_Vector x = N_VNewManaged_Cuda(N, sunctx);
  N_Vector y = N_VClone(x);
  N_Vector view = N_VMakeManaged_Cuda(N, N_VGetArrayPointer(y), sunctx);
  CHECK(N_VIsManagedMemory_Cuda(y) && N_VIsManagedMemory_Cuda(view));
  CHECK_SAME(N_VGetArrayPointer(view), N_VGetDeviceArrayPointer(y));
  N_VConst(1, x);
  N_VScale(3, x, view);
  CHECK_EQ(N_VMin(x), 1);
  CHECK_EQ(N_VGetArrayPointer(y)[N - 1], 3);

  N_VSetArrayPointer(N_VGetArrayPointer(x), view);
  CHECK_SAME(N_VGetDeviceArrayPointer(view), N_VGetArrayPointer(x));
  DESTROY(x, y, view);
}

TEST(clones_outlive_their_origin) {
  N_Vector x = new_ramp(5000, 1, 0);
  CHECK_EQ(N_VL1Norm(x), 5000);
  N_Vector y = N_VClone(x);
  DESTROY(x);
  N_Vector z = fill_ramp(N_VClone(y), 2, 0);
  DESTROY(y);
  CHECK_EQ(N_VL1Norm(z), 10000);
  DESTROY(z);
}

TEST(wrapped_memory_may_be_freed_before_the_vector) {
  Real* host = malloc(N * sizeof *host);
  Real* device = new_array(N);
  N_Vector x = N_VMake_Cuda(N, host, device, sunctx);
  CHECK_SAME(N_VGetArrayPointer(x), host);
  CHECK_SAME(N_VGetDeviceArrayPointer(x), device);
  N_VConst(2, x);
  CHECK_EQ(N_VL1Norm(x), 2 * N);
  free(host);
  free_array(device);
  DESTROY(x);
}

TEST(an_empty_clone_works_once_it_has_a_pointer) {
  N_Vector x = new_ramp(N, 0, 1);
  N_Vector view = N_VCloneEmpty(x);
  CHECK_EQ(N_VGetLength(view), N);
  CHECK(!N_VGetArrayPointer(view));
  CHECK(!N_VGetDeviceArrayPointer(view));
  Real* array = new_array(N);
  N_VSetDeviceArrayPointer_Cuda(array, view);
  N_VScale(3, x, view);
  CHECK_RAMP(view, 0, 3);
  CHECK_EQ(N_VMaxNorm(view), 3 * (N - 1));
  DESTROY(x, view);
  free_array(array);
}

TEST(the_length_may_be_written_into_the_content) {
  N_Vector made[] = {N_VNewEmpty_Cuda(sunctx), N_VNew_Cuda(0, sunctx)};
  Real* array = new_array(9000);
  for (size_t k = 0; k < COUNT_OF(made); k++) {
    N_Vector x = made[k];
    CHECK_EQ(N_VGetLength(x), 0);
    CHECK(!N_VGetDeviceArrayPointer(x));
    N_VSetDeviceArrayPointer_Cuda(array, x);
    // The second length needs a larger workspace than the first.
    for (sunindextype length = 9; length <= 9000; length *= 1000) {
      content_of(x)->length = length;
      N_Vector y = N_VClone(fill_ramp(x, 1, 0));
      N_VScale(2, x, y);
      CHECK_EQ(N_VL1Norm(y), 2 * (Real)length);
      DESTROY(y);
    }
    DESTROY(x);
  }
  free_array(array);
}

TEST(setting_a_pointer_frees_neither_array) {
  N_Vector x = new_ramp(N, 1, 0);
  Real* own = N_VGetDeviceArrayPointer(x);
  Real* mine = new_array(N);
  N_VSetDeviceArrayPointer_Cuda(mine, x);
  N_VConst(4, x);
  N_Vector old = N_VMake_Cuda(N, NULL, own, sunctx);
  CHECK_RAMP(old, 1, 0);
  DESTROY(old, x);

  N_Vector survivor = N_VMake_Cuda(N, NULL, mine, sunctx);
  CHECK_RAMP(survivor, 4, 0);
  DESTROY(survivor);
  free_array(mine);
}

TEST(a_vector_may_be_freed_with_n_v_free_empty) {
  // A caller who does this has taken over the content; here a second shell inherits it.
  N_Vector x = new_ramp(N, 1, 0);
  N_Vector heir = N_VNewEmpty(sunctx);
  CHECK_OK(N_VCopyOps(x, heir));
  heir->content = x->content;
  N_VFreeEmpty(x);
  CHECK_EQ(N_VL1Norm(heir), N);
  N_VDestroy(heir);
}

TEST(constructors_refuse_bad_arguments) {
  CHECK(!N_VNew_Cuda(-5, sunctx));
  CHECK_REPORT("N_VNew_Cuda: the length is negative: -5");
  CHECK(!N_VNewManaged_Cuda(-1, sunctx));
  CHECK_REPORT("negative");
  CHECK(!N_VMake_Cuda(N, NULL, NULL, sunctx));
  CHECK_REPORT("N_VMake_Cuda: the device array is NULL");
  CHECK(!N_VMakeManaged_Cuda(N, NULL, sunctx));
  CHECK_REPORT("is NULL");
  CHECK(!N_VNewWithMemHelp_Cuda(N, SUNFALSE, NULL, sunctx));
  CHECK_REPORT("the memory helper is NULL");
  CHECK(!N_VNew_Cuda(N, NULL));
  CHECK_PRINTED("N_VNew_Cuda: the SUNContext is NULL");
  CHECK(!N_VClone_Cuda(NULL) && !N_VCloneEmpty_Cuda(NULL));
  CHECK_PRINTED("N_VCloneEmpty_Cuda: the vector is NULL");
  N_VDestroy_Cuda(NULL);
}
