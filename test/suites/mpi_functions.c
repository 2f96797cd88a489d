// Every function of the vector's library takes an MPI vector, or refuses it and says what to call.
#include <nvector/nvector_manyvector.h>
#include <stdlib.h>
#include <string.h>

#include "support/distributed.h"
#include "support/vectors.h"

enum { LENGTH = 3 };

// What the rows below work on. The local vector holds 2 in every element.
static N_Vector v, local;
static Real values[LENGTH];
static Real* array;
static cudaStream_t stream;
static sunindextype size;
static uint64_t count;
static GnomonRequest request;

static bool holds(Real value) { return N_VMin(local) == value && N_VMaxNorm(local) == value; }

static bool prints_its_own_part(void (*print)(N_Vector, FILE*)) {
  char text[256] = "";
  FILE* file = fmemopen(text, sizeof text, "w");
  CHECK(file);
  print(v, file);
  CHECK_OK(fclose(file));
  char* at = text;
  for (size_t i = 0; i < LENGTH; i++) CHECK_EQ(strtod(at, &at), 2);
  return strcmp(at, "\n") == 0;
}

static void print_to(N_Vector x, FILE* file) {
  FILE* const usual = stdout;
  stdout = file;
  N_VPrint_Cuda(x);
  stdout = usual;
}

static bool copies_to_device(void) {
  for (size_t i = 0; i < LENGTH; i++) N_VGetHostArrayPointer_Cuda(local)[i] = 7;
  N_VCopyToDevice_Cuda(v);
  return holds(7);
}

static bool flushes(void) {
  CHECK_OK(Gnomon_SetDeferred(local, SUNTRUE));
  N_Vector clone = N_VClone(local);
  N_VConst(1, clone);
  const uint64_t before = counter_of(local, GNOMON_COUNTER_LAUNCHES);
  CHECK_OK(Gnomon_Flush(v));
  const uint64_t after = counter_of(local, GNOMON_COUNTER_LAUNCHES);
  DESTROY(clone);
  return after == before + 1;
}

static bool sets_policies(void) {
  const SUNCudaExecPolicy* before = content_of(local)->reduce_exec_policy;
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(v, NULL, NULL));
  return content_of(local)->reduce_exec_policy != before;
}

static bool has_stream(N_Vector x) {
  cudaStream_t found = NULL;
  return Gnomon_GetStream(x, &found) == SUN_SUCCESS && found == stream;
}

// X(function, whether a call of it does the right thing)
// clang-format off
#define FOR_EACH_THAT_TAKES_IT(X)                                                                  \
  X(Gnomon_BorrowDeviceArray, Gnomon_BorrowDeviceArray(v) == Gnomon_BorrowDeviceArray(local))      \
  X(Gnomon_FindLargestWeighted, !Gnomon_FindLargestWeighted(v, v, &size) && size == 0)             \
  X(Gnomon_Flush, flushes())                                                                       \
  X(Gnomon_GetCounter,                                                                             \
    holds(2) && !Gnomon_GetCounter(v, GNOMON_COUNTER_LAUNCHES, &count) && count == 2)              \
  X(Gnomon_GetErrorNorm,                                                                           \
    !Gnomon_SetErrorNorm(local, GNOMON_ERROR_NORM_MAX) &&                                          \
    Gnomon_GetErrorNorm(v) == GNOMON_ERROR_NORM_MAX)                                               \
  X(Gnomon_GetStream, !Gnomon_SetStream(local, stream) && has_stream(v))                           \
  X(Gnomon_GetSums,                                                                                \
    !Gnomon_SetSums(local, GNOMON_SUMS_BINNED) && Gnomon_GetSums(v) == GNOMON_SUMS_BINNED)         \
  X(Gnomon_GetVectorBackend,                                                                       \
    Gnomon_GetVectorBackend(v) == (on_gpu() ? GNOMON_BACKEND_CUDA : GNOMON_BACKEND_HOST))          \
  X(Gnomon_IsDeferred, !Gnomon_SetDeferred(local, SUNTRUE) && Gnomon_IsDeferred(v))                \
  X(Gnomon_SetDeferred, !Gnomon_SetDeferred(v, SUNTRUE) && Gnomon_IsDeferred(local))               \
  X(Gnomon_SetErrorNorm,                                                                           \
    !Gnomon_SetErrorNorm(v, GNOMON_ERROR_NORM_MAX) &&                                              \
    Gnomon_GetErrorNorm(local) == GNOMON_ERROR_NORM_MAX)                                           \
  X(Gnomon_SetStream, !Gnomon_SetStream(v, stream) && has_stream(local))                           \
  X(Gnomon_SetSums,                                                                                \
    !Gnomon_SetSums(v, GNOMON_SUMS_BINNED) && Gnomon_GetSums(local) == GNOMON_SUMS_BINNED)         \
  X(N_VBufPack_Cuda, !N_VBufPack_Cuda(v, values) && values[LENGTH - 1] == 2)                       \
  X(N_VBufSize_Cuda, !N_VBufSize_Cuda(v, &size) && size == (sunindextype)sizeof values)            \
  X(N_VBufUnpack_Cuda, !N_VBufUnpack_Cuda(v, values) && holds(0))                                  \
  X(N_VCopyFromDevice_Cuda,                                                                        \
    (N_VCopyFromDevice_Cuda(v), N_VGetHostArrayPointer_Cuda(local)[0] == 2))                       \
  X(N_VCopyToDevice_Cuda, copies_to_device())                                                      \
  X(N_VGetDeviceArrayPointer_Cuda,                                                                 \
    N_VGetDeviceArrayPointer_Cuda(v) == N_VGetDeviceArrayPointer_Cuda(local))                      \
  X(N_VGetHostArrayPointer_Cuda,                                                                   \
    N_VGetHostArrayPointer_Cuda(v) == N_VGetHostArrayPointer_Cuda(local))                          \
  X(N_VGetVectorID_Cuda, N_VGetVectorID_Cuda(v) == N_VGetVectorID(v))                              \
  X(N_VIsManagedMemory_Cuda, !N_VIsManagedMemory_Cuda(v))                                          \
  X(N_VPrintFile_Cuda, prints_its_own_part(N_VPrintFile_Cuda))                                     \
  X(N_VPrint_Cuda, prints_its_own_part(print_to))                                                  \
  X(N_VSetDeviceArrayPointer_Cuda,                                                                 \
    (N_VSetDeviceArrayPointer_Cuda(array, v), N_VGetDeviceArrayPointer_Cuda(local) == array))      \
  X(N_VSetHostArrayPointer_Cuda,                                                                   \
    (N_VSetHostArrayPointer_Cuda(values, v), N_VGetHostArrayPointer_Cuda(local) == values))        \
  X(N_VSetKernelExecPolicy_Cuda, sets_policies())

// X(function, its arguments, the advice in its message). The operations have a test of their own.
#define GENERIC "call the function for any N_Vector"
#define TOGGLE(X, name) X(N_VEnable##name##_Cuda, (v, SUNFALSE), "always on")
#define FOR_EACH_THAT_REFUSES_IT(X)                                                                \
  X(Gnomon_BeginReduction, (GNOMON_MIN, v, NULL, NULL, &request), "call Gnomon_BeginMPIReduction") \
  X(Gnomon_BeginReductions,                                                                        \
    (GNOMON_MIN, 1, &v, NULL, NULL, &request), "call Gnomon_BeginMPIReductions")                   \
  X(Gnomon_ClearFailure, (v), "call Gnomon_ClearMPIFailure")                                       \
  X(Gnomon_GetFailure, (v), "call Gnomon_GetMPIFailure")                                           \
  X(Gnomon_ScatterAdd, (0, NULL, NULL, v, GNOMON_SCATTER_DEFAULT), "pass Gnomon_GetLocalVector")   \
  X(N_VCloneEmpty_Cuda, (v), GENERIC)                                                              \
  X(N_VClone_Cuda, (v), GENERIC)                                                                   \
  X(N_VDestroy_Cuda, (v), GENERIC)                                                                 \
  X(N_VGetLength_Cuda, (v), GENERIC)                                                               \
  X(N_VSpace_Cuda, (v, &size, &size), GENERIC)                                                     \
  TOGGLE(X, ConstVectorArray) TOGGLE(X, DotProdMulti) TOGGLE(X, FusedOps)                          \
  TOGGLE(X, LinearCombination) TOGGLE(X, LinearCombinationVectorArray)                             \
  TOGGLE(X, LinearSumVectorArray) TOGGLE(X, ScaleAddMulti) TOGGLE(X, ScaleAddMultiVectorArray)     \
  TOGGLE(X, ScaleVectorArray) TOGGLE(X, WrmsNormMaskVectorArray) TOGGLE(X, WrmsNormVectorArray)
// clang-format on

static void begin_row(const char* function) {
  describe_case("%s", function);
  const Separate s = new_separate(MPI_COMM_WORLD, LENGTH, 2);
  v = s.v;
  local = s.local;
  memset(values, 0, sizeof values);
  size = -1;
}

static void end_row(bool is_right) {
  CHECK(is_right);
  CHECK(!take_reports());
  free_separate((Separate){local, v});
}

TEST(data_and_settings_are_those_of_the_local_vector) {
  (void)start_mpi();
  array = new_array(LENGTH);
  stream = on_gpu() ? new_stream() : (cudaStream_t)values;  // the host backend only keeps it
#define RUN(function, is_right) \
  begin_row(#function);         \
  end_row(is_right);
  FOR_EACH_THAT_TAKES_IT(RUN)
#undef RUN
  if (on_gpu()) CHECK_OK(cudaStreamDestroy(stream));
  free_array(array);
}

TEST(the_other_functions_say_what_to_call) {
  (void)start_mpi();
  begin_row("");
#define RUN(function, arguments, advice) \
  describe_case(#function);              \
  (void)function arguments;              \
  CHECK_REPORT("is an MPI vector");      \
  (void)function arguments;              \
  CHECK_REPORT(advice);
  FOR_EACH_THAT_REFUSES_IT(RUN)
#undef RUN
  end_row(!request);
}

TEST(a_refused_operation_fails_the_next_reduction_of_its_output_on_all_ranks) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    describe_case("%s", name_of(operation));
    const Call call = plan_call(operation, 2, 2, AT_RANDOM);
    Real results[MAX_OPERANDS];
    if (s.rank == 1) {
      (void)perform_directly(&call, s.v, results);
      CHECK_REPORT("is an MPI vector: " GENERIC);
    }
    CHECK_EQ((isnan(N_VL1Norm(s.v[0])) != 0), (call.operands[Z] > 0));
    (void)take_reports();
    CHECK_OK(Gnomon_ClearMPIFailure(s.v[0]));
  }
  destroy_distributed(&s);
}

static bool has_a_row(const char* function) {
#define NAME(function, ...) #function,
  static const char* const rows[] = {FOR_EACH_THAT_TAKES_IT(NAME) FOR_EACH_THAT_REFUSES_IT(NAME)};
#undef NAME
  for (size_t k = 0; k < COUNT_OF(rows); k++)
    if (strcmp(function, rows[k]) == 0) return true;
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    char name[64];
    (void)snprintf(name, sizeof name, "N_V%s_Cuda", name_of(operation));
    if (strcmp(function, name) == 0) return true;
  }
  return false;
}

// A declaration runs from GNOMON_EXPORT to a semicolon. Returns how many have a vector argument.
static size_t check_header(const char* path) {
  static char text[1 << 16];
  FILE* file = fopen(path, "r");
  CHECK(file);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  CHECK(feof(file));
  CHECK_OK(fclose(file));
  size_t functions = 0;
  for (char* at = strstr(text, "GNOMON_EXPORT"); at; at = strstr(at + 1, "GNOMON_EXPORT")) {
    char* arguments = strchr(at, '(');
    at = strchr(arguments, ';');
    *at = *arguments = '\0';
    const char* function = arguments;
    while (function[-1] != ' ') function--;
    if (!strstr(arguments + 1, "N_Vector")) continue;
    if (!has_a_row(function)) FAIL("%s has no row in this file", function);
    functions++;
  }
  return functions;
}

TEST(every_declared_function_on_a_vector_has_a_row) {
  (void)start_mpi();
  CHECK_GT(check_header(HEADERS "/gnomon/gnomon.h"), 0);
  CHECK_GT(check_header(HEADERS "/gnomon/requests.h"), 0);
  CHECK_GT(check_header(HEADERS "/nvector/nvector_cuda.h"), 0);
}

TEST(questions_about_other_vectors_leave_no_error) {
  (void)start_mpi();
  N_Vector plain = new_ramp(LENGTH, 1, 0);
  N_Vector many = N_VNew_ManyVector(1, &plain, sunctx);
  CHECK(!Gnomon_GetLocalVector(plain) && !Gnomon_GetLocalVector(many) &&
        !Gnomon_GetLocalVector(NULL));
  CHECK(!take_reports());
  CHECK_EQ(Gnomon_GetVectorBackend(many), GNOMON_BACKEND_UNSET);
  CHECK_WARNING("Ask about a part");
  CHECK_EQ(Gnomon_GetVectorBackend(many), GNOMON_BACKEND_UNSET);
  CHECK(!take_reports());
  N_VDestroy(many);
  DESTROY(plain);
}

TEST(an_mpi_vector_cannot_be_a_local_vector) {
  (void)start_mpi();
  begin_row("Gnomon_NewMPIVector");
  CHECK(!Gnomon_NewMPIVector(MPI_COMM_WORLD, v, sunctx));
  CHECK_REPORT("is an MPI vector already");
  end_row(holds(2));
}
