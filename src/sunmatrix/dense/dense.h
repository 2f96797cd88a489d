// The dense block matrix.
#pragma once

#include "sunmatrix/call.h"

typedef struct {
  GnMatrix matrix;
  GnBuffer block_pointers;  // allocated by the first gn_dense_block_pointers
  // The buffer's version when it was allocated, or 0 once the caller has had a pointer to it.
  uint64_t uninitialised_version;

  // The state of the matrix's difference-quotient Jacobian, or NULL.
  struct GnJacobian* jacobian;
  void (*free_jacobian)(struct GnJacobian* jacobian);
} GnDense;

extern const GnFormat gn_dense_format;

// The values are not initialised. Returns NULL after reporting.
SUNMatrix gn_new_dense(const char* function, SUNMatrix_ID id, GnBlocks shape,
                       GnPlacement placement);

// Allocates the values of a matrix from gn_open_matrix. Returns false after reporting.
bool gn_dense_allocate(const char* function, GnMatrix* matrix);

// Call this before giving the caller an address within the values. It waits if they are managed.
void gn_dense_hand_out(const char* function, GnDense* dense);

SUNErrCode gn_dense_space(SUNMatrix A, long* reals, long* integers);

// A's content, or NULL after reporting that A is not a dense block matrix.
static inline GnDense* gn_check_dense(SUNMatrix A, const char* function) {
  return (GnDense*)gn_check_matrix(A, &gn_dense_format, function);
}

// ---- operations.c

SUNErrCode gn_dense_zero(SUNMatrix A);
SUNErrCode gn_dense_copy(SUNMatrix A, SUNMatrix B);
SUNErrCode gn_dense_scale_add(GnReal c, SUNMatrix A, SUNMatrix B);
SUNErrCode gn_dense_scale_add_identity(GnReal c, SUNMatrix A);
SUNErrCode gn_dense_multiply(SUNMatrix A, N_Vector x, N_Vector y);
SUNErrCode gn_dense_multiply_transposed(SUNMatrix A, N_Vector x, N_Vector y);

// The first block with a value that is not finite. Returns -1 if there is none, or after reporting
// a failure.
sunindextype gn_dense_find_non_finite(const char* function, SUNMatrix A, const GnBlocks* shape);

// ---- transfer.c

// Copies all the values between the matrix and `host`. Complete on return.
SUNErrCode gn_dense_transfer(const char* function, SUNMatrix A, bool to_device, GnReal* host);

// An array of the blocks' addresses, in the same kind of memory as the values. Returns NULL after
// reporting.
GnReal** gn_dense_block_pointers(const char* function, SUNMatrix A);

void gn_dense_print(const char* function, SUNMatrix A);
