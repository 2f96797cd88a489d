#include "nvector/cuda/host_array.h"

#include "runtime/host_memory.h"

void gn_warn_of_stale_host_array(N_Vector v) {
  if (atomic_exchange(&gn_context(v)->warned, true)) return;
  gn_warn(
      "N_VGetArrayPointer returned the host array of a GPU vector while it was out of date, and "
      "the "
      "vector was then used on the GPU with no copy in between. SUNDIALS's dense and band solvers "
      "and preconditioners do that, and give wrong results. Use N_VNewManaged_Cuda, "
      "GNOMON_BACKEND=host or an iterative solver. In your own code, call N_VCopyFromDevice_Cuda "
      "before you read the host array, and N_VCopyToDevice_Cuda after you write it.");
}

void gn_note_copy(N_Vector v, bool to_device) {
  const GnHostState state = gn_host_state(v);
  // Setting a host pointer and then copying from the device asks for the vector's values in that
  // array, as on a GPU. The vector goes on in its old array, and leaves the new one as a snapshot.
  if (state == GN_HOST_REDIRECTED && !to_device) gn_split_arrays(v, gn_private(v)->displaced);
  // With a copy to the device, the caller says that the CPU has finished with a managed array.
  if (state != GN_HOST_PAGEABLE && (state != GN_HOST_IN_USE || to_device))
    gn_set_host_state(v, GN_HOST_CURRENT);
}

GnStatus gn_pin_if_pageable(N_Vector v) {
  // Two operands may have the same array, and then the first has pinned it.
  if (gn_host_state(v) != GN_HOST_PAGEABLE || !gn_is_pageable(gn_device_array(v))) return gn_ok();
  GnStatus status = gn_check_registered_access();
  if (!gn_failed(status))
    status = gn_register(gn_device_array(v), (size_t)gn_content(v)->length * sizeof(GnReal));
  gn_private(v)->pinned = !gn_failed(status);
  return status;
}

void gn_unpin(N_Vector v) {
  if (!gn_private(v)->pinned) return;
  gn_private(v)->pinned = false;
  gn_unregister(gn_device_array(v));
}
