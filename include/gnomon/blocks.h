/* A block-diagonal SUNMatrix and its LU solver, for one small stiff system in each of many cells.
 * Link Gnomon::blocks. Both backends give the same bits. See docs/solving-chemistry.md.
 *
 * A vector here is one of Gnomon's, by itself or inside Gnomon's MPI vector, MPIPlusX or a
 * ManyVector of one part. On many ranks the blocks are the rank's own, and a rank may have none.
 * Constructors and setups are then collective, and succeed on all ranks or on none. */
#ifndef GNOMON_BLOCKS_H
#define GNOMON_BLOCKS_H

#include <gnomon/gnomon.h>
#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most rows that a block may have. */
#define GNOMON_MAX_BLOCK_ROWS 1024

/* Where a vector keeps unknown i of block k, given `rows` rows in each of `blocks` blocks. */
typedef enum GnomonOrder {
  GNOMON_ORDER_BY_CELL = 0,   /* at k * rows + i */
  GNOMON_ORDER_BY_SPECIES = 1 /* at i * blocks + k */
} GnomonOrder;

/* ---- The matrix ---- */

/* A matrix of square blocks for vectors like y, whose length must be a multiple of `block_rows`.
 * It takes y's backend, stream, memory helper and kind of memory, and shares its sticky error. The
 * values are not initialised. Returns NULL after reporting to y's context. */
GNOMON_EXPORT SUNMatrix Gnomon_NewBlockMatrix(N_Vector y, sunindextype block_rows,
                                              GnomonOrder order);

/* The values: in device or managed memory on the GPU, and in host memory on the host backend.
 * Whatever the order of the vectors, entry (i, j) of block k is at (k * rows + j) * rows + i, which
 * may pass 2^31. Matrix operations are never deferred, so the pointer may be kept, and used on the
 * matrix's stream. If the values are in managed memory, this waits for that stream, and so does
 * every later operation on A. */
GNOMON_EXPORT sunrealtype* Gnomon_GetBlockValues(SUNMatrix A);

/* These return 0 after reporting if A is not a block matrix. */
GNOMON_EXPORT sunindextype Gnomon_GetBlockRows(SUNMatrix A);
GNOMON_EXPORT sunindextype Gnomon_GetBlockCount(SUNMatrix A);

/* Copy all the values from or to an array on the host. They are complete on return. */
GNOMON_EXPORT SUNErrCode Gnomon_CopyBlocksToDevice(SUNMatrix A, const sunrealtype* values);
GNOMON_EXPORT SUNErrCode Gnomon_CopyBlocksFromDevice(SUNMatrix A, sunrealtype* values);

/* These three also take the matrices of the MAGMA and cuSPARSE modules. */

GNOMON_EXPORT SUNErrCode Gnomon_GetMatrixStream(SUNMatrix A, cudaStream_t* stream);
/* As Gnomon_SetStream. A's solver follows it at its next setup or solve. Earlier clones of A, such
 * as an integrator's saved Jacobian, stay on the old stream. */
GNOMON_EXPORT SUNErrCode Gnomon_SetMatrixStream(SUNMatrix A, cudaStream_t stream);
/* As Gnomon_ClearFailure, for the sticky error that a failed or refused operation left on A. */
GNOMON_EXPORT SUNErrCode Gnomon_ClearMatrixFailure(SUNMatrix A);

/* ---- The solver ---- */

/* LU with partial pivoting, for vectors like y and matrices like A. Its setup overwrites the matrix
 * with the factors, and returns SUNLS_LUFACT_FAIL, from which solvers recover, if a block is
 * singular. A block that is singular only within rounding is not reported. Returns NULL after
 * reporting. */
GNOMON_EXPORT SUNLinearSolver Gnomon_NewBlockLU(N_Vector y, SUNMatrix A);

/* The Krylov solver `krylov`, with the LU of A as its preconditioner. Give the result to the
 * integrator together with A, and give the integrator a Jacobian function for the part of the
 * problem that is local to each cell. Products with the whole Jacobian stay matrix-free. The solver
 * keeps the factors itself, and leaves A zeroed after each setup. It also zeroes a new A.
 *
 * `krylov` must have been made with SUN_PREC_LEFT, or for KINSOL with SUN_PREC_RIGHT. The caller
 * still owns it, and must free it. Set options on `krylov`, never on the result. Returns NULL after
 * reporting. */
GNOMON_EXPORT SUNLinearSolver Gnomon_NewBlockPreconditioned(SUNLinearSolver krylov, N_Vector y,
                                                            SUNMatrix A);

/* The first block that the latest setup found singular, counted from 0, or -1 if there was none.
 * This function and the next take the solver from either constructor, and look only at this
 * rank. */
GNOMON_EXPORT sunindextype Gnomon_GetSingularBlock(SUNLinearSolver S);

/* The first block whose factors in the latest setup with A hold a NaN or an infinity, or -1 if
 * there is none. That includes singular blocks. It searches the factors and waits, so call it after
 * a failed solve and before you change A. */
GNOMON_EXPORT sunindextype Gnomon_FindNonFiniteBlock(SUNLinearSolver S, SUNMatrix A);

#ifdef __cplusplus
}
#endif
#endif
