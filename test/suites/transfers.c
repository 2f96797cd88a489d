// Copies, buffers and printing.
#include <stdlib.h>
#include <string.h>

#include "support/vectors.h"

enum { N = 2500 };

TEST(copies_are_complete_on_return) {
  N_Vector made[] = {N_VNew_Cuda(N, sunctx), N_VNewManaged_Cuda(N, sunctx)};
  for (size_t k = 0; k < COUNT_OF(made); k++) {
    Real* host = N_VGetArrayPointer(made[k]);
    for (size_t i = 0; i < N; i++) host[i] = (Real)i;
    N_VCopyToDevice_Cuda(made[k]);
    N_VScale(2, made[k], made[k]);
    N_VCopyFromDevice_Cuda(made[k]);
    for (size_t i = 0; i < N; i++) CHECK_EQ(host[i], 2 * (Real)i);
    DESTROY(made[k]);
  }
}

// Users store these bytes, so this test must never change.
TEST(a_buffer_is_the_raw_values_in_order) {
  Real stored[] = {(Real)1.5, -2, (Real)0.25};
  Real packed[] = {9, 9, 9, 9};
  N_Vector made[] = {N_VNew_Cuda(3, sunctx), N_VNewManaged_Cuda(3, sunctx)};
  for (size_t k = 0; k < COUNT_OF(made); k++) {
    sunindextype bytes = 0;
    CHECK_OK(N_VBufSize(made[k], &bytes));
    CHECK_EQ(bytes, sizeof stored);
    CHECK_OK(N_VBufUnpack(made[k], stored));
    Real* values = read_values(made[k]);
    for (size_t i = 0; i < 3; i++) CHECK_EQ(values[i], stored[i]);
    free(values);

    N_VScale(2, made[k], made[k]);
    CHECK_OK(N_VBufPack(made[k], packed));
    CHECK_EQ(packed[0], 3);
    CHECK_EQ(packed[1], -4);
    CHECK_EQ(packed[2], (Real)0.5);
    CHECK_EQ(packed[3], 9);
    DESTROY(made[k]);
  }
}

TEST(a_buffer_size_never_wraps) {
  Real* array = new_array(1);
  const sunindextype huge = (sunindextype)1 << (8 * sizeof(sunindextype) - 3);
  N_Vector x = N_VMake_Cuda(huge, NULL, array, sunctx);
  sunindextype bytes = 7;
  CHECK_EQ(N_VBufSize(x, &bytes), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_EQ(bytes, 7);
  CHECK_REPORT("does not fit");
  DESTROY(x);
  free_array(array);
}

TEST(printing_shows_current_values_and_leaves_the_host_array_alone) {
  Real* host = calloc(N, sizeof *host);
  Real* device = new_array(N);
  N_Vector x = fill_ramp(N_VMake_Cuda(N, host, device, sunctx), 0, 1);
  N_VAddConst(x, (Real)0.5, x);
  FILE* file = tmpfile();
  CHECK(file);
  N_VPrintFile(x, file);
  rewind(file);
  char line[64];
  size_t lines = 0;
  for (; fgets(line, sizeof line, file); lines++) CHECK_EQ(strtod(line, NULL), (double)lines + 0.5);
  CHECK_EQ(lines, N);
  CHECK_EQ(host[0], 0);
  CHECK_EQ(host[N - 1], 0);
  CHECK_OK(fclose(file));
  DESTROY(x);
  free(host);
  free_array(device);
}

TEST(a_device_only_vector_packs_but_has_no_host_copy) {
  Real* device = new_array(2);
  N_Vector x = fill_ramp(N_VMake_Cuda(2, NULL, device, sunctx), 3, 1);
  Real packed[2];
  CHECK_OK(N_VBufPack(x, packed));
  CHECK_EQ(packed[0], 3);
  CHECK_EQ(packed[1], 4);
  N_VCopyFromDevice_Cuda(x);
  if (on_gpu()) CHECK_REPORT("N_VCopyFromDevice_Cuda: the vector has no host array");
  CHECK_EQ(N_VL1Norm(x), 7);
  DESTROY(x);
  free_array(device);
}

TEST(transfers_of_length_zero_move_nothing) {
  N_Vector x = N_VNew_Cuda(0, sunctx);
  sunindextype bytes = 7;
  N_VCopyToDevice_Cuda(x);
  N_VCopyFromDevice_Cuda(x);
  N_VPrint(x);
  CHECK_OK(N_VBufSize(x, &bytes));
  CHECK_EQ(bytes, 0);
  CHECK_OK(N_VBufPack(x, NULL));
  CHECK_OK(N_VBufUnpack(x, NULL));
  DESTROY(x);
}

TEST(missing_buffers_and_unwritable_files_are_reported) {
  N_Vector x = new_ramp(3, 1, 0);
  CHECK_NE(N_VBufUnpack(x, NULL), SUN_SUCCESS);
  CHECK_REPORT("N_VBufUnpack_Cuda: the buffer is NULL");
  N_VPrintFile_Cuda(x, NULL);
  CHECK_REPORT("the file is NULL");
  FILE* read_only = fopen("/dev/null", "r");
  CHECK(read_only);
  N_VPrintFile(x, read_only);
  CHECK_REPORT("cannot write");
  CHECK_OK(fclose(read_only));
  CHECK_RAMP(x, 1, 0);
  DESTROY(x);
}

// The harness fails a test that leaves a warning behind.
TEST(ordinary_use_of_the_host_array_draws_no_warning) {
  N_Vector root = new_ramp(4, 1, 0);
  N_Vector clone = N_VClone(root);
  const Real* kept = N_VGetArrayPointer(clone);  // before any write
  N_VScale(2, root, clone);
  N_VCopyFromDevice_Cuda(clone);
  N_VGetArrayPointer(clone)[0] = kept[1] + 1;
  N_VCopyToDevice_Cuda(clone);
  N_VScale(2, clone, clone);
  CHECK(N_VGetHostArrayPointer_Cuda(clone));
  N_VScale(2, clone, clone);
  CHECK(N_VGetArrayPointer(clone));  // stale, but copied before the next use
  N_VCopyFromDevice_Cuda(clone);
  N_VScale(1, clone, root);
  CHECK(N_VGetArrayPointer(root));  // stale, but no solver's own vector
  CHECK_EQ(N_VMaxNorm(root), 12);
  DESTROY(root, clone);
}

TEST(setting_a_host_pointer_and_copying_from_the_device_takes_a_snapshot) {
  void (*const setters[])(Real*, N_Vector) = {N_VSetHostArrayPointer_Cuda, N_VSetArrayPointer};
  for (size_t k = 0; k < COUNT_OF(setters); k++) {
    N_Vector y = new_ramp(3, 7, 0);
    Real snapshots[2][3] = {{0}};
    for (size_t s = 0; s < 2; s++) {
      setters[k](snapshots[s], y);
      N_VCopyFromDevice_Cuda(y);
      N_VScale(2, y, y);
    }
    CHECK_EQ(snapshots[0][2], 7);
    CHECK_EQ(snapshots[1][2], 14);
    CHECK_RAMP(y, 28, 0);
    DESTROY(y);
  }
}
