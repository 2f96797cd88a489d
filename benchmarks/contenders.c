#define _GNU_SOURCE  // for RTLD_DEEPBIND
#include "contenders.h"

#include <dlfcn.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>

#include "symbols.h"

const Library gnomon = {N_VNew_Cuda, N_VMake_Cuda, N_VEnableFusedOps_Cuda, Gnomon_SetDeferred,
                        Gnomon_BorrowDeviceArray};

// NOLINTBEGIN(readability-non-const-parameter): Library fixes the signatures
static N_Vector wrap_serial(sunindextype length, Real* host, Real* device, SUNContext context) {
  (void)device;
  return N_VMake_Serial(length, host, context);
}
const Library serial = {N_VNew_Serial, wrap_serial, N_VEnableFusedOps_Serial, NULL, NULL};

#ifdef HAVE_OPENMP_VECTOR
#include <nvector/nvector_openmp.h>
#include <omp.h>

static N_Vector create_openmp(sunindextype length, SUNContext context) {
  return N_VNew_OpenMP(length, omp_get_max_threads(), context);
}
static N_Vector wrap_openmp(sunindextype length, Real* host, Real* device, SUNContext context) {
  (void)device;
  return N_VMake_OpenMP(length, host, omp_get_max_threads(), context);
}
static const Library openmp = {create_openmp, wrap_openmp, N_VEnableFusedOps_OpenMP, NULL, NULL};
#endif
// NOLINTEND(readability-non-const-parameter)

typedef struct {
  const Options* options;
  Contenders* contenders;
} List;

static void add(List list, const char* name, const char* suffix, Contender contender) {
  (void)snprintf(contender.name, sizeof contender.name, "%s%s", name, suffix);
  if (list.contenders->count > 0 && !wants_contender(list.options, contender.name)) return;
  if (list.contenders->count == MAX_TRIALS) die("too many contenders");
  list.contenders->each[list.contenders->count++] = contender;
}

// SUNDIALS's vectors start with their fused operations off.
static void add_peer(List list, const char* name, const Library* library) {
  add(list, name, "", (Contender){.maker = library, .differs_in = ANY, .unfused = true});
  add(list, name, "-fused", (Contender){.maker = library, .differs_in = FUSED});
}

// SUNDIALS names its vector libraries after its release, and its structs change between those.
static void check_release(const char* path) {
  char wanted[32];
  (void)snprintf(wanted, sizeof wanted, ".so.%d.%d.", SUNDIALS_VERSION_MAJOR,
                 SUNDIALS_VERSION_MINOR);
  char* file = realpath(path, NULL);
  if (!file || !strstr(file, wanted))
    die("%s is not from SUNDIALS %s; build the benchmarks against its release", path,
        SUNDIALS_VERSION);
  free(file);
}

// The library has the names of the one already linked, so it must prefer its own.
static void add_loaded(List list, const char* name, const char* path, Library* library) {
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (!handle) die("%s", dlerror());
  if (!FIND(handle, "N_VNew_Cuda", library->create) ||
      !FIND(handle, "N_VMake_Cuda", library->wrap) ||
      !FIND(handle, "N_VEnableFusedOps_Cuda", library->enable_fused))
    die("%s has no CUDA vector", path);
  if (FIND(handle, "Gnomon_SetDeferred", library->set_deferred)) {
    (void)FIND(handle, "Gnomon_BorrowDeviceArray", library->borrow);
    add(list, name, "", (Contender){.maker = library, .differs_in = ANY});
    add(list, name, "-deferred",
        (Contender){.maker = library, .differs_in = SOLVE, .deferred = true});
    return;
  }
  if (!on_gpu) die("%s needs a GPU", path);
  check_release(path);
  add_peer(list, name, library);
}

void list_contenders(const Options* options, Contenders* contenders) {
  const List list = {options, contenders};
  contenders->count = 0;
#define GNOMON(suffix, ...) \
  add(list, "gnomon", suffix, (Contender){.maker = &gnomon, .differs_in = __VA_ARGS__})
  GNOMON("", ANY);
  GNOMON("-deferred", ANY, .deferred = true);
  GNOMON("-deferred-getters", SOLVE, .deferred = true, .ordinary_getters = true);
  GNOMON("-low-sync", SOLVE, .deferred = true, .low_sync_gmres = true);
  GNOMON("-low-sync-getters", SOLVE, .deferred = true, .ordinary_getters = true,
         .low_sync_gmres = true);
  GNOMON("-unfused", FUSED, .unfused = true);
  GNOMON("-binned", SUMS, .sums = GNOMON_SUMS_BINNED);
  GNOMON("-binned-deferred", SEQUENCE, .deferred = true, .sums = GNOMON_SUMS_BINNED);
  if (on_gpu) {
    GNOMON("-raking", REDUCES, .block_algorithm = GNOMON_BLOCK_RAKING);
    GNOMON("-commutative", REDUCES, .block_algorithm = GNOMON_BLOCK_RAKING_COMMUTATIVE);
    GNOMON("-atomic", REDUCES, .grid_algorithm = GNOMON_GRID_ATOMIC);
  } else {
    add_peer(list, "serial", &serial);
#ifdef HAVE_OPENMP_VECTOR
    add_peer(list, "openmp", &openmp);
#endif
  }

  static Library loaded[MAX_LIBRARIES];
  for (size_t k = 0; k < options->library_count; k++) {
    char* equals = strchr(options->libraries[k], '=');
    *equals = '\0';
    add_loaded(list, options->libraries[k], equals + 1, &loaded[k]);
  }
}

Getter* getter_of(const Contender* contender) {
  if (contender->ordinary_getters) return N_VGetDeviceArrayPointer;
  return contender->maker->borrow ? contender->maker->borrow : array_of;
}

void apply_settings(const Contender* contender, N_Vector v) {
  const Library* library = contender->maker;
  MUST(library->enable_fused(v, !contender->unfused));
  if (library->set_deferred) MUST(library->set_deferred(v, contender->deferred));
  if (library != &gnomon) return;
  MUST(Gnomon_SetSums(v, contender->sums));
  SUNCudaExecPolicy* policy = Gnomon_NewReductionPolicy(
      contender->block_algorithm, contender->grid_algorithm, 256, 0, NULL, sunctx);
  MUST(N_VSetKernelExecPolicy_Cuda(v, NULL, policy));
  Gnomon_FreePolicy(policy);
}
