// The content of a block matrix, and what the solver and the modules under SUNDIALS's names need of
// it.
#pragma once

#include <gnomon/block_jacobian.h>

#include "nvector/cuda/call.h"
#include "nvector/cuda/vector.h"
#include "sunmatrix/backend.h"

// What a Jacobian by difference quotients needs. It is all zero unless one has been turned on.
typedef struct {
  void* solver;
  GnPass kind;      // of its increments
  GnomonOdeFn ode;  // one of these three
  GnomonDaeFn dae;
  GnomonSystemFn system;
  int (*get_weights)(void* solver, N_Vector weights);
  int (*get_step)(void* solver, GnReal* step);
  N_Vector u_scale;             // the caller's
  N_Vector constraints, spare;  // its own, or NULL
} GnJacobian;

static inline void gn_free_jacobian(const GnJacobian* jacobian) {
  N_VDestroy_Cuda(jacobian->constraints);
  N_VDestroy_Cuda(jacobian->spare);
}

typedef struct {
  GnBlocks blocks;
  N_Vector buffer;          // that holds the values, and stands for the matrix in calls
  N_Vector block_pointers;  // NULL until they are asked for
  SUNMatrix_ID id;
  const void* factored_by;  // the solver whose factors the values are, or NULL
  GnJacobian jacobian;
} GnMatrix;

// A matrix of the shape of `blocks`, whose values are ignored. It takes the context, stream and
// kind of memory of `like`. Returns NULL after reporting.
SUNMatrix gn_new_matrix(const char* function, N_Vector like, GnBlocks blocks, SUNMatrix_ID id)
    GN_INTERNAL_EXPORT(gn_new_matrix);

// A's content, or NULL if A is not a block matrix.
GnMatrix* gn_matrix_of(SUNMatrix A);

// The same, and it reports the reason for a NULL.
GnMatrix* gn_check_matrix(SUNMatrix A, const char* function) GN_INTERNAL_EXPORT(gn_check_matrix);

// ---- Calls

static inline const GnMatrixBackend* gn_matrix_backend(const GnCall* call) {
  return gn_backend(call->first)->id == GNOMON_BACKEND_CUDA ? gn_cuda_matrix_backend()
                                                            : gn_host_matrix_backend();
}

// The operand that stands for a matrix. It is absent if that is NULL.
static inline GnOperand gn_matrix_operand(const GnMatrix* matrix) {
  return gn_only_if(matrix != NULL, gn_one(matrix ? matrix->buffer : NULL));
}

// Each refuses a call that has begun unless its arguments are good, and returns whether the call
// can go on.
bool gn_require_matrix(GnCall* call, const GnMatrix* matrix);
bool gn_require_same_shape(GnCall* call, GnBlocks given, GnBlocks needed);
bool gn_require_shape(GnCall* call, const GnMatrix* matrix, const GnBlocks* shape);
bool gn_require_length(GnCall* call, const char* role, N_Vector v, size_t length);
bool gn_require_vectors(GnCall* call, N_Vector input, size_t input_length, N_Vector output,
                        size_t output_length, bool may_be_the_same);

// Counts a launch of the call that moved this many values, unless it failed.
void gn_count_launch(const GnCall* call, size_t values);

// ---- The op table

SUNMatrix gn_matrix_clone(SUNMatrix A) GN_INTERNAL_EXPORT(gn_matrix_clone);
void gn_matrix_destroy(SUNMatrix A) GN_INTERNAL_EXPORT(gn_matrix_destroy);
SUNErrCode gn_matrix_space(SUNMatrix A, long* reals, long* integers)
    GN_INTERNAL_EXPORT(gn_matrix_space);
SUNErrCode gn_matrix_zero(SUNMatrix A) GN_INTERNAL_EXPORT(gn_matrix_zero);
SUNErrCode gn_matrix_copy(SUNMatrix A, SUNMatrix B) GN_INTERNAL_EXPORT(gn_matrix_copy);
SUNErrCode gn_matrix_scale_add(GnReal c, SUNMatrix A, SUNMatrix B)
    GN_INTERNAL_EXPORT(gn_matrix_scale_add);
SUNErrCode gn_matrix_scale_add_identity(GnReal c, SUNMatrix A)
    GN_INTERNAL_EXPORT(gn_matrix_scale_add_identity);
SUNErrCode gn_matrix_multiply(SUNMatrix A, N_Vector x, N_Vector y)
    GN_INTERNAL_EXPORT(gn_matrix_multiply);
SUNErrCode gn_matrix_multiply_transposed(SUNMatrix A, N_Vector x, N_Vector y);

// ---- transfer.c

// The work of a call that copies between `host` and memory that `buffer` stands for. It waits.
void gn_copy_in_call(GnCall* call, N_Vector buffer, SUNMemory on_device, bool to_device, void* host,
                     size_t bytes);

// Copies all the values between the matrix and `host`. Complete on return.
SUNErrCode gn_matrix_transfer(const char* function, SUNMatrix A, bool to_device, GnReal* host)
    GN_INTERNAL_EXPORT(gn_matrix_transfer);

// An array, beside the values, of the address of each block. Returns NULL after reporting.
GnReal** gn_block_pointers(const char* function, SUNMatrix A) GN_INTERNAL_EXPORT(gn_block_pointers);
