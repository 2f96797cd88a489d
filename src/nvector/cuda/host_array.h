// Code written for the CPU, such as SUNDIALS's dense and band solvers, reaches a vector through
// N_VGetArrayPointer and N_VSetArrayPointer. It never copies or waits, it keeps pointers across
// vector operations, and it points vectors at the columns of a matrix in ordinary host memory.
//
// - A managed vector can serve such code. Once the code has its array, every operation on the
//   vector waits for its kernel, and ordinary host memory is pinned while a kernel uses it.
// - A vector with two arrays cannot. The first use of a clone that gives this away draws a warning.
//
// A vector's GnHostState tracks all this:
//
//   From            Event                                                   To
//   CURRENT         an operation writes the vector                          STALE
//   STALE           N_VGetArrayPointer, of a clone with two arrays          FETCHED_STALE
//   FETCHED_STALE   any use on the device, which draws the warning          STALE
//   not PAGEABLE    N_VGetArrayPointer, of a managed vector                 IN_USE
//   any             N_VSetArrayPointer, of a managed vector                 IN_USE or PAGEABLE
//   any             a new host pointer, on the host backend                 REDIRECTED
//   any             any other new pointer                                   CURRENT
//   REDIRECTED      any use but a copy                                      STALE
//   IN_USE          a copy to the device                                    CURRENT
//   the other four  a copy either way                                       CURRENT
#pragma once

#include "nvector/cuda/vector.h"

static inline GnHostState gn_host_state(N_Vector v) {
  return atomic_load_explicit(&gn_private(v)->host_state, memory_order_relaxed);
}

static inline void gn_set_host_state(N_Vector v, GnHostState state) {
  atomic_store_explicit(&gn_private(v)->host_state, state, memory_order_relaxed);
}

// Prints once for a vector and its clones.
__attribute__((cold)) void gn_warn_of_stale_host_array(N_Vector v);

// For anything but a copy between the two arrays that uses the array that v computes in. Returns
// the new state.
static inline GnHostState gn_note_device_use(N_Vector v, bool writes) {
  const GnHostState state = gn_host_state(v);
  if (state == GN_HOST_FETCHED_STALE)
    gn_warn_of_stale_host_array(v);
  else if (state != GN_HOST_REDIRECTED && !(state == GN_HOST_CURRENT && writes))
    return state;
  gn_set_host_state(v, GN_HOST_STALE);
  return GN_HOST_STALE;
}

// Call this before a copy between the two arrays.
void gn_note_copy(N_Vector v, bool to_device);

// These go around work on v. The device must be current, and idle before the second.
GnStatus gn_pin_if_pageable(N_Vector v);
void gn_unpin(N_Vector v);
