#include "common/backend_choice.h"

#include <stdatomic.h>

#include "common/environment.h"
#include "common/report.h"

static _Atomic GnomonBackend chosen = GNOMON_BACKEND_UNSET;

SUNErrCode Gnomon_SetBackend(GnomonBackend backend) {
  if ((unsigned)backend > GNOMON_BACKEND_AUTO)
    return gn_report(NULL, __func__, SUN_ERR_ARG_OUTOFRANGE, "unknown backend %d", (int)backend);
  atomic_store(&chosen, backend);
  return SUN_SUCCESS;
}

static GnomonBackend from_environment(SUNContext sunctx, const char* function) {
  static const GnSpelling spellings[] = {{"cuda", GNOMON_BACKEND_CUDA},
                                         {"gpu", GNOMON_BACKEND_CUDA},
                                         {"device", GNOMON_BACKEND_CUDA},
                                         {"host", GNOMON_BACKEND_HOST},
                                         {"cpu", GNOMON_BACKEND_HOST},
                                         {"auto", GNOMON_BACKEND_AUTO},
                                         {NULL, 0}};
  static const GnVariable variable = {"GNOMON_BACKEND", "cuda, host or auto", spellings};
  int backend = 0;
  return gn_read_variable(&variable, sunctx, function, &backend) ? (GnomonBackend)backend
                                                                 : GNOMON_BACKEND_UNSET;
}

static GnStatus count_devices(int* devices, const char* advice) {
  const cudaError_t error = cudaGetDeviceCount(devices);
  return gn_cuda_status(error == cudaSuccess && *devices == 0 ? cudaErrorNoDevice : error, advice);
}

GnomonBackend gn_choose_backend(SUNContext sunctx, const char* function, int* devices) {
  if (devices) *devices = 0;
  const GnomonBackend by_program = atomic_load(&chosen);
  const GnomonBackend backend =
      by_program != GNOMON_BACKEND_UNSET ? by_program : from_environment(sunctx, function);
  if (backend == GNOMON_BACKEND_UNSET || backend == GNOMON_BACKEND_HOST) return backend;

  int found = 0;
  const GnStatus status = count_devices(
      &found, by_program != GNOMON_BACKEND_UNSET
                  ? "no usable CUDA device, and Gnomon_SetBackend asked for one (it overrides "
                    "GNOMON_BACKEND)"
                  : "no usable CUDA device; to run on the CPU, set GNOMON_BACKEND=host or auto");
  if (!gn_failed(status)) {
    if (devices) *devices = found;
    return GNOMON_BACKEND_CUDA;
  }
  if (backend == GNOMON_BACKEND_AUTO) return GNOMON_BACKEND_HOST;
  // No silent fallback: the caller's own kernels would then fail unseen.
  gn_report_status(sunctx, function, status);
  return GNOMON_BACKEND_UNSET;
}
