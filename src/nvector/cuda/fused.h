// The fused and array operations that write vectors, as data. The CUDA vector and the MPI vector
// both use these descriptions.
//
// Each describes the very loop of single operations that SUNDIALS falls back on, so it has that
// loop's bits whatever aliases. Running the steps in one launch is left to the backends.
#pragma once

#include "nvector/cuda/map_call.h"

// z = sum of c[j] X[j]
static inline GnMapOperation gn_linear_combination(int count, const GnReal* c, const N_Vector* X,
                                                   N_Vector z) {
  return (GnMapOperation){
      GN_SCALE, .a_by_row = c, .accumulates = true,
      .operands = {count, 1, .x = gn_list(X), .z = gn_one(z), .lacks_array = !c}};
}

// Z[j] = a[j] x + Y[j]
static inline GnMapOperation gn_scale_add_multi(int count, const GnReal* a, N_Vector x,
                                                const N_Vector* Y, const N_Vector* Z) {
  return (GnMapOperation){
      GN_LINEAR_SUM, .a_by_row = a, .b = 1,
      .operands = {count, 1, .x = gn_one(x), .y = gn_list(Y), .z = gn_list(Z), .lacks_array = !a}};
}

// Z[j] = a X[j] + b Y[j]
static inline GnMapOperation gn_linear_sum_array(int count, GnReal a, const N_Vector* X, GnReal b,
                                                 const N_Vector* Y, const N_Vector* Z) {
  return (GnMapOperation){
      GN_LINEAR_SUM, .a = a, .b = b,
      .operands = {count, 1, .x = gn_list(X), .y = gn_list(Y), .z = gn_list(Z)}};
}

// Z[j] = c[j] X[j]
static inline GnMapOperation gn_scale_array(int count, const GnReal* c, const N_Vector* X,
                                            const N_Vector* Z) {
  return (GnMapOperation){
      GN_SCALE, .a_by_row = c,
      .operands = {count, 1, .x = gn_list(X), .z = gn_list(Z), .lacks_array = !c}};
}

// Z[j] = c
static inline GnMapOperation gn_const_array(int count, GnReal c, const N_Vector* Z) {
  return (GnMapOperation){GN_CONST, .a = c, .operands = {count, 1, .z = gn_list(Z)}};
}

// Z[j][i] = a[j] X[i] + Y[j][i], for j < terms and i < count
static inline GnMapOperation gn_scale_add_multi_array(int count, int terms, const GnReal* a,
                                                      const N_Vector* X, N_Vector* const* Y,
                                                      N_Vector* const* Z) {
  return (GnMapOperation){GN_LINEAR_SUM, .a_by_row = a, .b = 1,
                          .operands = {terms, count, .x = gn_outer_list(X), .y = gn_table(Y),
                                       .z = gn_table(Z), .lacks_array = !a}};
}

// Z[i] = sum of c[j] X[j][i], for j < terms and i < count
static inline GnMapOperation gn_linear_combination_array(int count, int terms, const GnReal* c,
                                                         N_Vector* const* X, const N_Vector* Z) {
  return (GnMapOperation){
      GN_SCALE, .a_by_row = c, .accumulates = true,
      .operands = {terms, count, .x = gn_table(X), .z = gn_outer_list(Z), .lacks_array = !c}};
}
