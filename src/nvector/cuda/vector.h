// The private part of a CUDA vector, and the functions that all entry points use on it.
#pragma once

#include <nvector/nvector_cuda.h>
#include <stdatomic.h>

#include "common/report.h"
#include "nvector/cuda/context/stream_move.h"
#include "nvector/cuda/wrapper.h"
#include "runtime/policy.h"

// What is known of a vector's host array.
typedef enum {
  GN_HOST_CURRENT,        // no operation has written the vector since it was made or last copied
  GN_HOST_STALE,          // one has
  GN_HOST_FETCHED_STALE,  // and N_VGetArrayPointer has since handed the array out
  GN_HOST_IN_USE,         // it is managed, and N_VGetArrayPointer has handed it out
  GN_HOST_PAGEABLE,   // the vector is managed, but N_VSetArrayPointer gave it ordinary host memory
  GN_HOST_REDIRECTED  // on the host backend, it was just set, and the vector has not been used
                      // since
} GnHostState;

// One of a vector's two arrays: content->host_data or content->device_data points into this.
typedef struct {
  SUNMemory owned;  // allocated for the vector, and kept until it is destroyed; or NULL
  GnMemory view;    // any other array in use
  bool user_owned;  // whether the caller supplied the array in use
} GnArray;

// A weighted RMS norm that GMRES knows, for the length of one product (gmres/operator.c). An MPI
// vector's is kept in its local vector.
typedef struct {
  N_Vector weights;  // NULL if none is known
  GnReal value;
} GnKnownNorm;

typedef struct {
  GnContext* context;
  GnArray host, device;  // a vector with one array owns it as `device`
  size_t owned_length;
  GnStreamUse use;
  GnKnownNorm known_norm;
  bool is_clone;
  bool managed;
  bool deferred;
  bool binned;
  GnomonErrorNorm error_norm;
  // The caller may hold a pointer to the array, so operations on the vector are launched before the
  // call returns.
  atomic_bool shared;

  // See host_array.h.
  _Atomic(GnHostState) host_state;
  bool pinned;        // for the length of a call
  GnReal* displaced;  // in the state GN_HOST_REDIRECTED, the array that still holds the values
} GnPrivate;

static inline N_VectorContent_Cuda gn_content(N_Vector v) { return v->content; }
static inline GnPrivate* gn_private(N_Vector v) { return gn_content(v)->priv; }
static inline GnContext* gn_context(N_Vector v) { return gn_private(v)->context; }
static inline const GnBackend* gn_backend(N_Vector v) { return gn_context(v)->backend; }

// Whether the array that v computes in is ordinary host memory.
static inline bool gn_computes_in_host_memory(N_Vector v) { return gn_is_on_host(gn_context(v)); }

static inline GnReal* gn_array_of(SUNMemory memory) { return memory ? memory->ptr : NULL; }
static inline GnReal* gn_device_array(N_Vector v) {
  return gn_array_of(gn_content(v)->device_data);
}

static inline const SUNCudaExecPolicy* gn_policy_of(N_Vector v, GnPolicyRole role) {
  return role == GN_STREAMING_POLICY ? gn_content(v)->stream_exec_policy
                                     : gn_content(v)->reduce_exec_policy;
}

// Callers patch op tables, so a vector counts as Gnomon's while either of these two entries is
// intact.
static inline bool gn_is_vector(N_Vector v) {
  return v && v->ops && v->content &&
         (v->ops->nvgetvectorid == N_VGetVectorID_Cuda || v->ops->nvclone == N_VClone_Cuda);
}

static inline bool gn_knows_norm(N_Vector v, N_Vector weights) {
  return gn_is_vector(v) && weights && gn_private(v)->known_norm.weights == weights;
}

// Why v is not a Gnomon vector, as the end of a sentence about it.
static inline GnStatus gn_vector_problem(N_Vector v) {
  if (!v) return gn_failure(SUN_ERR_ARG_CORRUPT, "is NULL");
  if (gn_is_vector(v)) return gn_ok();
  return gn_failure(SUN_ERR_ARG_WRONGTYPE,
                    gn_is_wrapper(v) ? "is an MPI vector: call the function for any N_Vector "
                                       "(without _Cuda), or pass Gnomon_GetLocalVector of it"
                                     : "is not a CUDA vector");
}

// Why v's length and one of its arrays cannot be used together, likewise.
static inline GnStatus gn_array_problem(N_Vector v, SUNMemory array) {
  const GnPrivate* private = gn_private(v);
  const sunindextype length = gn_content(v)->length;
  if (length < 0) return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "has a negative length");
  if (length == 0) return gn_ok();
  if (!gn_array_of(array))
    return gn_failure(SUN_ERR_ARG_CORRUPT,
                      gn_device_array(v) ? "has no host array" : "has no device array");
  // Callers may write the length themselves.
  if ((size_t)length > private->owned_length && (array->ptr == gn_array_of(private->device.owned) ||
                                                 array->ptr == gn_array_of(private->host.owned)))
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "is longer than the array that it allocated");
  return gn_ok();
}

// For entry points with one vector.
void gn_report_vector(N_Vector v, const char* function, GnStatus problem);
static inline SUNErrCode gn_check_vector(N_Vector v, const char* function) {
  const GnStatus problem = gn_vector_problem(v);
  if (gn_failed(problem)) gn_report_vector(v, function, problem);
  return problem.code;
}

// The stream of v's streaming policy. All work on v is ordered before later work on this stream.
static inline GnStatus gn_vector_stream(N_Vector v, cudaStream_t* stream) {
  return gn_backend(v)->get_stream(gn_content(v)->stream_exec_policy, stream);
}

// For work on one vector: enters its device, and finds that stream.
GnStatus gn_enter_vector_device(N_Vector v, cudaStream_t* stream, GnDeviceGuard* guard);

// ---- arrays.c

// Gives a vector without arrays its own, of its present length.
GnStatus gn_allocate_arrays(N_Vector v);
void gn_free_arrays(N_Vector v, cudaStream_t stream);

// Makes the vector use the caller's array on one side, or on both if it has one array.
void gn_set_array(N_Vector v, GnReal* data, bool on_host);

// On the host backend: computes in `data` from now on, and keeps the host array apart from it.
void gn_split_arrays(N_Vector v, GnReal* data);

// ---- pointers.c

// The op table's entries for N_VGetArrayPointer and N_VSetArrayPointer.
GnReal* gn_generic_get_array(N_Vector v);
void gn_generic_set_array(GnReal* array, N_Vector v);

// ---- sticky_error.c

// gn_context_wait, for v's stream.
GnStatus gn_wait_for_vector(N_Vector v, bool for_host_access);

// ---- deferral.c

// Reads GNOMON_DEFER. Returns false after reporting a bad value.
bool gn_read_defer_variable(SUNContext sunctx, const char* function, bool* deferred);
GnStatus gn_set_deferred(N_Vector v, bool on);

// Flushes the context's queue before work on v's stream, which must still exist.
GnStatus gn_flush_vector(N_Vector v);

// As gn_check_vector, and then flushes the context's queue. If the flush fails, that is reported
// and sets the sticky error, but this function still returns success. It does not use v's stream.
SUNErrCode gn_check_and_flush(N_Vector v, const char* function);

static inline void gn_make_shared(N_Vector v) {
  atomic_store_explicit(&gn_private(v)->shared, true, memory_order_relaxed);
}

// ---- sums.c

// Reads GNOMON_SUMS. Returns false after reporting a bad value.
bool gn_read_sums_variable(SUNContext sunctx, const char* function, bool* binned);

static inline bool gn_is_sums(GnomonSums sums) { return (unsigned)sums <= GNOMON_SUMS_BINNED; }

// ---- error_norm.c

// Reads GNOMON_ERROR_NORM. Returns false after reporting a bad value.
bool gn_read_norm_variable(SUNContext sunctx, const char* function, GnomonErrorNorm* norm);

static inline bool gn_has_max_norm(N_Vector v) {
  return gn_private(v)->error_norm != GNOMON_ERROR_NORM_RMS;
}

// ---- op_table.c, element_wise.c and reductions.c

void gn_fill_op_table(N_Vector_Ops ops);
void gn_fill_element_wise_ops(N_Vector_Ops ops);
void gn_fill_reduction_ops(N_Vector_Ops ops);
