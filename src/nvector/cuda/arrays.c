// Which arrays a vector uses, and who owns them.
#include <stdint.h>

#include "nvector/cuda/vector.h"

static bool has_one_array(N_Vector v) {
  return gn_private(v)->managed || gn_computes_in_host_memory(v);
}

static SUNMemoryType device_type(N_Vector v) {
  return gn_memory_type(gn_context(v), gn_private(v)->managed);
}

static SUNMemoryType host_type(N_Vector v) {
  return has_one_array(v) ? device_type(v) : SUNMEMTYPE_HOST;
}

// Never allocates, so that setting a pointer cannot fail.
static SUNMemory describe(GnArray* array, GnReal* data, SUNMemoryType type) {
  if (array->owned && data == array->owned->ptr) return array->owned;
  array->view = gn_memory_view(data, type, 0);
  return &array->view;
}

static void use_on_host(N_Vector v, GnReal* data) {
  gn_content(v)->host_data = describe(&gn_private(v)->host, data, host_type(v));
}

static void use_on_device(N_Vector v, GnReal* data) {
  gn_content(v)->device_data = describe(&gn_private(v)->device, data, device_type(v));
}

static GnStatus allocate(N_Vector v, size_t bytes, SUNMemoryType type, GnArray* array) {
  cudaStream_t stream = NULL;
  GN_DEVICE_GUARD(guard);
  const GnStatus status = gn_enter_vector_device(v, &stream, &guard);
  if (gn_failed(status)) return status;
  return gn_helper_alloc(gn_content(v)->mem_helper, bytes, type, stream, &array->owned);
}

static GnStatus allocate_device_array(N_Vector v, size_t bytes) {
  GnPrivate* private = gn_private(v);
  const GnStatus status = allocate(v, bytes, device_type(v), &private->device);
  if (gn_failed(status)) return status;
  gn_set_pending_work(&private->use,
                      gn_is_stream_ordered(gn_content(v)->mem_helper, device_type(v)));
  private->owned_length = (size_t)gn_content(v)->length;
  use_on_device(v, private->device.owned->ptr);
  return status;
}

GnStatus gn_allocate_arrays(N_Vector v) {
  GnPrivate* private = gn_private(v);
  const sunindextype length = gn_content(v)->length;
  if (length == 0) return gn_ok();
  if (length < 0 || (uintmax_t)length > SIZE_MAX / sizeof(GnReal))
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "the length is negative, or too large to allocate");
  const size_t bytes = (size_t)length * sizeof(GnReal);

  GnStatus status = allocate_device_array(v, bytes);
  if (!gn_failed(status) && !has_one_array(v))
    status = allocate(v, bytes, SUNMEMTYPE_HOST, &private->host);
  if (!gn_failed(status))
    use_on_host(v, (has_one_array(v) ? private->device : private->host).owned->ptr);
  return status;
}

void gn_free_arrays(N_Vector v, cudaStream_t stream) {
  gn_helper_free(gn_content(v)->mem_helper, gn_private(v)->device.owned, stream);
  gn_helper_free(gn_content(v)->mem_helper, gn_private(v)->host.owned, stream);
}

void gn_set_array(N_Vector v, GnReal* data, bool on_host) {
  GnPrivate* private = gn_private(v);
  GnArray* array = on_host ? &private->host : &private->device;
  const GnArray* other = on_host ? &private->device : &private->host;
  array->user_owned = data && data != gn_array_of(private->device.owned);

  // On the host backend a vector has one array, unless the caller has supplied two.
  const bool both = private->managed || (gn_computes_in_host_memory(v) && !other->user_owned);
  if (!data && !both && gn_computes_in_host_memory(v)) data = other->view.ptr;
  if (on_host || both) use_on_host(v, data);
  if (!on_host || both) use_on_device(v, data);
}

void gn_split_arrays(N_Vector v, GnReal* data) {
  gn_private(v)->device.user_owned = true;  // so that later host pointers leave this side alone
  use_on_device(v, data);
}
