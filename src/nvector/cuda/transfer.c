// Moving values between a vector's device array and the host: copies, buffers and printing.
#include <stdint.h>

#include "common/trace.h"
#include "nvector/cuda/host_array.h"

typedef enum { TO_DEVICE, FROM_DEVICE } Direction;

// Copies `count` values between `host` and the device array from `first` on. Complete on return.
static GnStatus copy(N_Vector v, Direction direction, SUNMemory host, size_t first, size_t count) {
  if (count == 0) return gn_ok();
  const size_t bytes = count * sizeof(GnReal);
  GnMemory part =
      gn_memory_view(gn_device_array(v) + first, gn_content(v)->device_data->type, bytes);
  // The whole array goes to the helper as the SUNMemory that the helper made.
  SUNMemory device = first == 0 ? gn_content(v)->device_data : &part;
  SUNMemory to = direction == TO_DEVICE ? device : host;
  SUNMemory from = direction == TO_DEVICE ? host : device;

  cudaStream_t stream = NULL;
  GN_DEVICE_GUARD(guard);
  GnStatus status = gn_enter_vector_device(v, &stream, &guard);
  if (!gn_failed(status)) status = gn_flush_vector(v);
  bool waited = false;
  if (!gn_failed(status))
    status = gn_backend(v)->copy(gn_content(v)->mem_helper, to, from, bytes, stream, &waited);
  if (waited) gn_context_count(gn_context(v), GNOMON_COUNTER_WAITS, 1);
  if (gn_failed(status))
    gn_set_sticky_error(gn_context(v), status.code);
  else
    gn_set_pending_work(&gn_private(v)->use, false);
  return status;
}

// Ends a transfer. It reports the transfer's own failure, or else the sticky error.
static SUNErrCode conclude(N_Vector v, const char* function, GnStatus status) {
  return gn_report_status(v->sunctx, function,
                          gn_failed(status) ? status : gn_sticky_error(gn_context(v)));
}

static SUNErrCode copy_all(N_Vector v, const char* function, Direction direction, SUNMemory host) {
  gn_trace_begin(function);
  const GnStatus status = copy(v, direction, host, 0, (size_t)gn_content(v)->length);
  gn_trace_end();
  return conclude(v, function, status);
}

// A transfer that is refused leaves a sticky error if it should have written the vector.
static SUNErrCode refuse(N_Vector v, const char* function, Direction direction, SUNErrCode code,
                         const char* subject, const char* problem) {
  if (direction == TO_DEVICE) gn_set_sticky_error(gn_context(v), code);
  return gn_report(v->sunctx, function, code, "the %s %s", subject, problem);
}

static SUNErrCode check_array(N_Vector v, const char* function, Direction direction,
                              SUNMemory array) {
  const GnStatus problem = gn_array_problem(v, array);
  return gn_failed(problem) ? refuse(v, function, direction, problem.code, "vector", problem.what)
                            : SUN_SUCCESS;
}

static SUNErrCode check_device_array(N_Vector v, const char* function, Direction direction) {
  const SUNErrCode code = gn_check_and_flush(v, function);
  return code != SUN_SUCCESS ? code
                             : check_array(v, function, direction, gn_content(v)->device_data);
}

static size_t length_of(N_Vector v) { return (size_t)gn_content(v)->length; }

// ---- The host array

static void copy_host_array(N_Vector v, const char* function, Direction direction) {
  v = gn_local_or_self(v);
  if (gn_check_vector(v, function) != SUN_SUCCESS) return;
  gn_note_copy(v, direction == TO_DEVICE);
  SUNMemory host = gn_content(v)->host_data;
  if (check_device_array(v, function, direction) == SUN_SUCCESS &&
      check_array(v, function, direction, host) == SUN_SUCCESS)
    copy_all(v, function, direction, host);
}

void N_VCopyToDevice_Cuda(N_Vector v) { copy_host_array(v, __func__, TO_DEVICE); }

void N_VCopyFromDevice_Cuda(N_Vector v) { copy_host_array(v, __func__, FROM_DEVICE); }

// ---- Buffers. Users store these, so the format is fixed: the raw values in order.

SUNErrCode N_VBufSize_Cuda(N_Vector v, sunindextype* bytes) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!bytes) return gn_report(v->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  const sunindextype length = gn_content(v)->length;
  sunindextype product = 0;
  if (length < 0 || __builtin_mul_overflow(length, sizeof(GnReal), &product))
    return gn_report(v->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE,
                     "the size in bytes of %lld values does not fit in sunindextype",
                     (long long)length);
  *bytes = product;
  return SUN_SUCCESS;
}

static SUNErrCode copy_buffer(N_Vector v, const char* function, Direction direction, void* buffer) {
  v = gn_local_or_self(v);
  const SUNErrCode code = check_device_array(v, function, direction);
  if (code != SUN_SUCCESS) return code;
  if (length_of(v) == 0) return conclude(v, function, gn_ok());
  if (!buffer) return refuse(v, function, direction, SUN_ERR_ARG_CORRUPT, "buffer", "is NULL");
  (void)gn_note_device_use(v, direction == TO_DEVICE);
  GnMemory host = gn_memory_view(buffer, SUNMEMTYPE_HOST, length_of(v) * sizeof(GnReal));
  return copy_all(v, function, direction, &host);
}

SUNErrCode N_VBufPack_Cuda(N_Vector v, void* buffer) {
  return copy_buffer(v, __func__, FROM_DEVICE, buffer);
}

SUNErrCode N_VBufUnpack_Cuda(N_Vector v, void* buffer) {
  return copy_buffer(v, __func__, TO_DEVICE, buffer);
}

// ---- Printing

static void print(N_Vector v, const char* function, FILE* file) {
  v = gn_local_or_self(v);
  enum { CHUNK = 1024 };
  if (check_device_array(v, function, FROM_DEVICE) != SUN_SUCCESS) return;
  GnStatus status = file ? gn_ok() : gn_failure(SUN_ERR_ARG_CORRUPT, "the file is NULL");
  GnReal values[CHUNK];
  GnMemory host = gn_memory_view(values, SUNMEMTYPE_HOST, sizeof values);
  for (size_t first = 0; first < length_of(v) && !gn_failed(status); first += CHUNK) {
    const size_t count = gn_min_size(CHUNK, length_of(v) - first);
    status = copy(v, FROM_DEVICE, &host, first, count);
    for (size_t i = 0; i < count && !gn_failed(status); i++)
      if (fprintf(file, GNOMON_PRINT_FORMAT "\n", (double)values[i]) < 0)
        status = gn_failure(SUN_ERR_OP_FAIL, "cannot write to the file");
  }
  conclude(v, function, status);
}

void N_VPrint_Cuda(N_Vector v) { print(v, __func__, stdout); }

void N_VPrintFile_Cuda(N_Vector v, FILE* file) { print(v, __func__, file); }
