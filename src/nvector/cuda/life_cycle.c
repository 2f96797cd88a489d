// Constructors, clones and the destructor. Construction starts from zeroed memory and has one
// cleanup path: `destroy` accepts a half-built vector.
#include <stdlib.h>

#include "common/backend_choice.h"
#include "common/empty_object.h"
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/vector.h"
#include "runtime/policy.h"

typedef struct {
  struct _N_VectorContent_Cuda content;  // first, so that freeing the content frees both
  GnPrivate private;
} Body;

static void destroy(N_Vector v) {
  N_VectorContent_Cuda content = gn_content(v);
  if (content) {
    // The stream is only passed to the helper: the caller may have destroyed it by now.
    cudaStream_t stream = NULL;
    if (content->stream_exec_policy) (void)gn_vector_stream(v, &stream);
    GN_DEVICE_GUARD(guard);
    if (gn_context(v)) (void)gn_enter_device(gn_context(v)->device, &guard);
    gn_free_arrays(v, stream);
    gn_context_release(gn_context(v), stream);
    gn_leave_device(&guard);
    gn_helper_release((GnHelperRef){content->mem_helper, content->own_helper != SUNFALSE});
    Gnomon_FreePolicy(content->stream_exec_policy);
    Gnomon_FreePolicy(content->reduce_exec_policy);
    free(content);
  }
  N_VFreeEmpty(v);
}

// v if it was built, else NULL after reporting.
static N_Vector finish(N_Vector v, const char* function, GnStatus status) {
  if (!gn_failed(status)) return v;
  SUNContext sunctx = v->sunctx;
  destroy(v);
  gn_report_failure(sunctx, function, status);
  return NULL;
}

static N_Vector new_empty_vector(const char* function, SUNContext sunctx) {
  N_Vector v = gn_new_empty_vector(function, sizeof(Body), sunctx);
  if (v) gn_content(v)->priv = &((Body*)v->content)->private;
  return v;
}

// NULL stands for a default.
static GnStatus copy_policies(N_Vector v, const SUNCudaExecPolicy* streaming,
                              const SUNCudaExecPolicy* reduction) {
  N_VectorContent_Cuda content = gn_content(v);
  const GnStatus status =
      gn_policy_copy(streaming, GN_STREAMING_POLICY, &content->stream_exec_policy);
  if (gn_failed(status)) return status;
  return gn_policy_copy(reduction, GN_REDUCTION_POLICY, &content->reduce_exec_policy);
}

// A vector with a new context and no arrays. A NULL helper stands for a new built-in one.
static N_Vector new_root(const char* function, sunindextype length, bool managed,
                         SUNMemoryHelper helper, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  if (length < 0) {
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "the length is negative: %lld",
              (long long)length);
    return NULL;
  }
  bool binned = false;
  bool deferred = false;
  GnomonErrorNorm norm = GNOMON_ERROR_NORM_RMS;
  if (!gn_read_sums_variable(sunctx, function, &binned) ||
      !gn_read_norm_variable(sunctx, function, &norm) ||
      !gn_read_defer_variable(sunctx, function, &deferred))
    return NULL;
  int devices = 0;
  const GnomonBackend backend = gn_choose_backend(sunctx, function, &devices);
  N_Vector v = backend == GNOMON_BACKEND_UNSET ? NULL : new_empty_vector(function, sunctx);
  if (!v) return NULL;

  N_VectorContent_Cuda content = gn_content(v);
  gn_fill_op_table(v->ops);
  gn_private(v)->managed = managed;
  gn_private(v)->binned = binned;
  gn_private(v)->error_norm = norm;
  gn_make_shared(v);
  content->length = length;
  content->mem_helper = helper ? helper : SUNMemoryHelper_Cuda(sunctx);
  if (!content->mem_helper)
    return finish(v, function, gn_failure(SUN_ERR_MALLOC_FAIL, "cannot make a memory helper"));
  content->own_helper = !helper;

  GnStatus status = gn_context_new(backend, devices, content->mem_helper, &gn_private(v)->context);
  if (!gn_failed(status)) status = copy_policies(v, NULL, NULL);
  if (!gn_failed(status)) status = gn_set_deferred(v, deferred);
  return finish(v, function, status);
}

// A vector that shares w's context, and has no arrays.
static N_Vector new_clone(const char* function, N_Vector w) {
  N_Vector v =
      gn_check_vector(w, function) == SUN_SUCCESS ? new_empty_vector(function, w->sunctx) : NULL;
  if (!v) return NULL;

  N_VectorContent_Cuda content = gn_content(v);
  N_VectorContent_Cuda origin = gn_content(w);
  *v->ops = *w->ops;
  gn_private(v)->context = gn_context_retain(gn_context(w));
  gn_private(v)->is_clone = true;
  gn_private(v)->managed = gn_private(w)->managed;
  gn_private(v)->deferred = gn_private(w)->deferred;
  gn_private(v)->binned = gn_private(w)->binned;
  gn_private(v)->error_norm = gn_private(w)->error_norm;
  gn_private(v)->use.stream_id = gn_private(w)->use.stream_id;
  if (gn_private(v)->managed) gn_make_shared(v);
  content->length = origin->length;

  GnHelperRef helper = {0};
  GnStatus status = gn_helper_share(origin->mem_helper, &helper);
  content->mem_helper = helper.helper;
  content->own_helper = helper.owned;
  if (!gn_failed(status))
    status = copy_policies(v, origin->stream_exec_policy, origin->reduce_exec_policy);
  return finish(v, function, status);
}

static void destroy_unless_null(N_Vector* v) {
  if (*v) destroy(*v);
}

static N_Vector with_own_arrays(const char* function, N_Vector v) {
  if (!v) return NULL;
  N_Vector unfinished GN_CLEANUP(destroy_unless_null) = v;  // in case the helper throws
  const GnStatus status = gn_allocate_arrays(unfinished);
  unfinished = NULL;
  if (status.code != SUN_ERR_MEM_FAIL) return finish(v, function, status);
  SUNContext sunctx = v->sunctx;
  const size_t bytes = (size_t)gn_content(v)->length * sizeof(GnReal);
  destroy(v);
  gn_report_allocation(sunctx, function, status, bytes, "a vector");
  return NULL;
}

static N_Vector with_user_arrays(const char* function, N_Vector v, GnReal* host, GnReal* device) {
  if (!v) return NULL;
  if (!device && gn_content(v)->length > 0)
    return finish(v, function, gn_failure(SUN_ERR_ARG_CORRUPT, "the device array is NULL"));
  if (device) N_VSetDeviceArrayPointer_Cuda(device, v);
  if (host) N_VSetHostArrayPointer_Cuda(host, v);
  return v;
}

N_Vector N_VNewEmpty_Cuda(SUNContext sunctx) { return new_root(__func__, 0, false, NULL, sunctx); }

N_Vector N_VNew_Cuda(sunindextype length, SUNContext sunctx) {
  return with_own_arrays(__func__, new_root(__func__, length, false, NULL, sunctx));
}

N_Vector N_VNewManaged_Cuda(sunindextype length, SUNContext sunctx) {
  return with_own_arrays(__func__, new_root(__func__, length, true, NULL, sunctx));
}

N_Vector N_VNewWithMemHelp_Cuda(sunindextype length, sunbooleantype managed, SUNMemoryHelper helper,
                                SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, __func__) || !gn_check_helper(helper, sunctx, __func__)) return NULL;
  return with_own_arrays(__func__, new_root(__func__, length, managed != SUNFALSE, helper, sunctx));
}

N_Vector N_VMake_Cuda(sunindextype length, sunrealtype* host_array, sunrealtype* device_array,
                      SUNContext sunctx) {
  return with_user_arrays(__func__, new_root(__func__, length, false, NULL, sunctx), host_array,
                          device_array);
}

N_Vector N_VMakeManaged_Cuda(sunindextype length, sunrealtype* managed_array, SUNContext sunctx) {
  return with_user_arrays(__func__, new_root(__func__, length, true, NULL, sunctx), NULL,
                          managed_array);
}

N_Vector N_VCloneEmpty_Cuda(N_Vector w) { return new_clone(__func__, w); }

N_Vector N_VClone_Cuda(N_Vector w) {
  N_Vector v = with_own_arrays(__func__, new_clone(__func__, w));
  // N_VCloneVectorArray takes any last error in the SUNContext for a failed clone, and SPGMR then
  // crashes. Clearing it loses nothing here, because the sticky error will be reported again.
  if (v && gn_failed(gn_sticky_error(gn_context(v)))) gn_clear_last_error(v->sunctx);
  return v;
}

// A caller's helper may hand the memory out again at once, for use on any stream.
static bool free_is_immediate(N_Vector v) {
  return !gn_computes_in_host_memory(v) &&
         gn_content(v)->mem_helper->ops->dealloc != SUNMemoryHelper_Dealloc_Cuda;
}

void N_VDestroy_Cuda(N_Vector v) {
  if (!v || (v->content && gn_check_vector(v, __func__) != SUN_SUCCESS)) return;
  if (v->content)
    (void)gn_report_status(v->sunctx, __func__,
                           gn_flush_for_freeing(gn_context(v), free_is_immediate(v)));
  destroy(v);
}
