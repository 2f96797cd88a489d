// Choosing a backend, on an emulated machine with and without a device.
#include <emulator.h>
#include <math.h>
#include <stdlib.h>

#include "support/vectors.h"

// NULL unsets the variable. UNSET means that the constructor failed.
static GnomonBackend backend_with(const char* variable, int devices) {
  emulator_state()->devices = devices;
  CHECK_OK(variable ? setenv("GNOMON_BACKEND", variable, 1) : unsetenv("GNOMON_BACKEND"));
  N_Vector x = N_VNew_Cuda(3, sunctx);
  const GnomonBackend backend = Gnomon_GetVectorBackend(x);
  if (x) CHECK_EQ(N_VL1Norm(fill_ramp(x, 1, 1)), 6);
  DESTROY(x);
  CHECK_OK(cudaGetLastError());
  CHECK_OK(setenv("GNOMON_BACKEND", "cuda", 1));
  return backend;
}

TEST(the_environment_chooses_the_backend) {
  CHECK_EQ(backend_with(NULL, 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("cuda", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("auto", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("host", 1), GNOMON_BACKEND_HOST);
  CHECK_EQ(backend_with("host", 0), GNOMON_BACKEND_HOST);
  CHECK_EQ(backend_with("auto", 0), GNOMON_BACKEND_HOST);
}

TEST(a_backend_name_may_have_any_case_spaces_or_a_synonym) {
  CHECK_EQ(backend_with(" CUDA ", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("gpu", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("Device", 1), GNOMON_BACKEND_CUDA);
  CHECK_EQ(backend_with("Host\r\n", 1), GNOMON_BACKEND_HOST);
  CHECK_EQ(backend_with("CPU", 1), GNOMON_BACKEND_HOST);
  CHECK_EQ(backend_with("\tAuto", 0), GNOMON_BACKEND_HOST);
}

TEST(without_a_device_the_default_fails_and_names_the_setting) {
  CHECK_EQ(backend_with(NULL, 0), GNOMON_BACKEND_UNSET);
  CHECK_REPORT("set GNOMON_BACKEND=host or auto (cudaErrorNoDevice");
}

TEST(an_unknown_backend_name_is_refused_and_cannot_act_as_a_format) {
  CHECK_EQ(backend_with("gpu%s", 1), GNOMON_BACKEND_UNSET);
  CHECK_REPORT("GNOMON_BACKEND is \"gpu?s\", but must be cuda, host or auto");
}

TEST(set_backend_overrides_the_environment) {
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  CHECK_EQ(Gnomon_SetBackend((GnomonBackend)7), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_PRINTED("unknown backend 7");
  CHECK_EQ(backend_with("cuda", 1), GNOMON_BACKEND_HOST);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_CUDA));
  CHECK_EQ(backend_with("host", 0), GNOMON_BACKEND_UNSET);
  CHECK_REPORT("Gnomon_SetBackend asked for one");
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_EQ(backend_with("host", 1), GNOMON_BACKEND_HOST);
}

TEST(a_clone_keeps_its_backend_and_backends_do_not_mix) {
  N_Vector gpu = new_ramp(3, 1, 0);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  N_Vector host = new_ramp(3, 1, 0);
  N_Vector clone = N_VClone(gpu);
  CHECK_EQ(Gnomon_GetVectorBackend(clone), GNOMON_BACKEND_CUDA);
  CHECK_NAN(N_VDotProd(gpu, host));
  CHECK_REPORT("the second input is on a different backend");
  DESTROY(gpu, host, clone);
}

// The linker sends the library's question here (--wrap).
static int minor_offset;
int __wrap_SUNDIALSGetVersionNumber(int* major, int* minor, int* patch, char* label, int bytes);
int __wrap_SUNDIALSGetVersionNumber(int* major, int* minor, int* patch, char* label, int bytes) {
  *major = SUNDIALS_VERSION_MAJOR;
  *minor = SUNDIALS_VERSION_MINOR + minor_offset;
  *patch = 77;
  return snprintf(label, (size_t)bytes, "test") < 0;
}

TEST(another_minor_release_of_sundials_is_refused_by_name) {
  minor_offset = 1;
  CHECK(!N_VNew_Cuda(3, sunctx));
  CHECK_PRINTED("N_VNew_Cuda: Gnomon was built for SUNDIALS " SUNDIALS_VERSION ", but SUNDIALS");
  CHECK(!SUNMemoryHelper_Cuda(sunctx));
  CHECK_PRINTED(".77 is loaded");
  minor_offset = 0;
}
