/* What Gnomon adds to the NVECTOR_CUDA interface. nvector/nvector_cuda.h includes this file, so
 * code that must also build against SUNDIALS's own vector can test GNOMON_VERSION_MAJOR.
 *
 * On Gnomon's MPI vector these functions act on this rank's local vector, unless they say
 * otherwise. */
#ifndef GNOMON_GNOMON_H
#define GNOMON_GNOMON_H

#include <cuda_runtime.h>
#include <gnomon/compat.h>
#include <gnomon/export.h>
#include <gnomon/gmres.h>
#include <stddef.h>
#include <stdint.h>
#include <sundials/sundials_memory.h>
#include <sundials/sundials_nvector.h>

#define GNOMON_VERSION_MAJOR 0
#define GNOMON_VERSION_MINOR 2
#define GNOMON_VERSION_PATCH 0

/* Whether these headers are of that release or a later one. It works in #if. New in 0.2. */
#define GNOMON_VERSION_AT_LEAST(major, minor, patch)                  \
  (GNOMON_VERSION_MAJOR != (major)   ? GNOMON_VERSION_MAJOR > (major) \
   : GNOMON_VERSION_MINOR != (minor) ? GNOMON_VERSION_MINOR > (minor) \
                                     : GNOMON_VERSION_PATCH >= (patch))

#ifdef __cplusplus
#include <sundials/sundials_cuda_policies.hpp>
extern "C" {
#else
typedef struct SUNCudaExecPolicy_ SUNCudaExecPolicy;
#endif

/* ---- Where operations run ---- */

typedef enum GnomonBackend {
  GNOMON_BACKEND_UNSET = 0, /* as the environment variable GNOMON_BACKEND says, else CUDA */
  GNOMON_BACKEND_CUDA = 1,  /* the GPU; constructors fail if there is none */
  GNOMON_BACKEND_HOST = 2,  /* the CPU; needs no GPU and no driver */
  GNOMON_BACKEND_AUTO = 3   /* the GPU if there is one, else the CPU */
} GnomonBackend;

/* Chooses the backend of vectors constructed from now on, in every thread, and overrides
 * GNOMON_BACKEND. Existing vectors keep theirs, and a clone always has that of its origin. */
GNOMON_EXPORT SUNErrCode Gnomon_SetBackend(GnomonBackend backend);

/* GNOMON_BACKEND_CUDA or GNOMON_BACKEND_HOST; GNOMON_BACKEND_UNSET if v is not a Gnomon vector.
 * MPIPlusX and ManyVector are not, whatever their parts are, and the first question about one
 * prints a warning. Ask about a part instead. */
GNOMON_EXPORT GnomonBackend Gnomon_GetVectorBackend(N_Vector v);

/* ---- Streams and policies ---- */

/* Moves both of v's policies to `stream`, keeping their shapes. Later clones inherit it. */
GNOMON_EXPORT SUNErrCode Gnomon_SetStream(N_Vector v, cudaStream_t stream);

/* The stream of v's streaming policy: where to launch kernels that use v's data. */
GNOMON_EXPORT SUNErrCode Gnomon_GetStream(N_Vector v, cudaStream_t* stream);

/* How the threads of a block combine their values. Each gives the same bits on every run. */
typedef enum GnomonBlockAlgorithm {
  GNOMON_BLOCK_SHUFFLE = 0,           /* warp shuffles; the default */
  GNOMON_BLOCK_RAKING = 1,            /* one warp rakes shared memory in thread order */
  GNOMON_BLOCK_RAKING_COMMUTATIVE = 2 /* the same with less traffic, out of thread order */
} GnomonBlockAlgorithm;

/* How the blocks of a grid combine theirs. */
typedef enum GnomonGridAlgorithm {
  GNOMON_GRID_ORDERED = 0, /* in a fixed order; the default */
  GNOMON_GRID_ATOMIC = 1   /* as they finish, so the last bits of a sum vary from run to run */
} GnomonGridAlgorithm;

/* The policy classes, for C. `block` is threads per block: 1 to 1024, and for the three reduction
 * policies a multiple of 32. `grid` caps the number of blocks; 0 lets a reduction policy choose,
 * and makes a grid-stride policy fit only for vectors of length 0.
 * Each returns NULL after reporting to `sunctx`. N_VSetKernelExecPolicy_Cuda copies a policy, so it
 * can be freed right after that call. */
GNOMON_EXPORT SUNCudaExecPolicy* Gnomon_NewThreadDirectPolicy(size_t block, cudaStream_t stream,
                                                              SUNContext sunctx);
GNOMON_EXPORT SUNCudaExecPolicy* Gnomon_NewGridStridePolicy(size_t block, size_t grid,
                                                            cudaStream_t stream, SUNContext sunctx);
GNOMON_EXPORT SUNCudaExecPolicy* Gnomon_NewBlockReducePolicy(size_t block, size_t grid,
                                                             cudaStream_t stream,
                                                             SUNContext sunctx);
GNOMON_EXPORT SUNCudaExecPolicy* Gnomon_NewBlockReduceAtomicPolicy(size_t block, size_t grid,
                                                                   cudaStream_t stream,
                                                                   SUNContext sunctx);
GNOMON_EXPORT SUNCudaExecPolicy* Gnomon_NewReductionPolicy(GnomonBlockAlgorithm block_algorithm,
                                                           GnomonGridAlgorithm grid_algorithm,
                                                           size_t block, size_t grid,
                                                           cudaStream_t stream, SUNContext sunctx);

/* Frees a policy made above. NULL is allowed. */
GNOMON_EXPORT void Gnomon_FreePolicy(SUNCudaExecPolicy* policy);

/* ---- Sums ---- */

/* How sums, dot products and norms add up. A call follows its first input. */
typedef enum GnomonSums {
  GNOMON_SUMS_ORDERED = 0, /* in an order that the length and the policy fix; the default */
  GNOMON_SUMS_BINNED = 1   /* bitwise independent of element order, policy and MPI partition */
} GnomonSums;

/* Later clones inherit it. A vector constructed under GNOMON_SUMS=binned starts out binned. */
GNOMON_EXPORT SUNErrCode Gnomon_SetSums(N_Vector v, GnomonSums sums);
GNOMON_EXPORT GnomonSums Gnomon_GetSums(N_Vector v);

/* ---- Error norms ----
 * Solvers test the error with one RMS norm over all unknowns, so idle cells hide the error of an
 * active one. The max norm holds every unknown to its tolerance. See docs/solving-chemistry.md. */

/* What N_VWrmsNorm, N_VWrmsNormMask and their array forms compute. A call follows its first input.
 * Under both max norms they give the largest |x w|, or NaN if any is, and N_VWSqrSumLocal and
 * N_VWSqrSumMaskLocal are refused, since MPIPlusX would make an RMS norm of them. */
typedef enum GnomonErrorNorm {
  GNOMON_ERROR_NORM_RMS = 0,       /* as in SUNDIALS; the default */
  GNOMON_ERROR_NORM_MAX = 1,       /* dot products are refused, and so are Krylov solvers */
  GNOMON_ERROR_NORM_MAX_KRYLOV = 2 /* they are allowed: the caller has set SetLSNormFactor to 1 */
} GnomonErrorNorm;

/* Later clones inherit it, so call it before the solver is initialised, and on every rank. A vector
 * constructed under GNOMON_ERROR_NORM=max starts out with GNOMON_ERROR_NORM_MAX. */
GNOMON_EXPORT SUNErrCode Gnomon_SetErrorNorm(N_Vector v, GnomonErrorNorm norm);

/* GNOMON_ERROR_NORM_RMS, and no error, if v is not one of Gnomon's vectors. */
GNOMON_EXPORT GnomonErrorNorm Gnomon_GetErrorNorm(N_Vector v);

/* The index of the largest |x w|. A NaN counts as the largest, and the lowest index wins a tie.
 * *index is -1 at length 0 and after a failure. With a solver's local errors and error weights, it
 * is the unknown that limits the step. On MPI vectors it is collective, and the index counts
 * through the ranks in order. */
GNOMON_EXPORT SUNErrCode Gnomon_FindLargestWeighted(N_Vector x, N_Vector w, sunindextype* index);

/* ---- Scatter-add ---- */

typedef enum GnomonScatter {
  GNOMON_SCATTER_DEFAULT = 0, /* atomic on the GPU, copies on the CPU */
  GNOMON_SCATTER_ATOMIC = 1,  /* the last bits vary from run to run */
  GNOMON_SCATTER_COPIES = 2   /* the same bits everywhere; up to 256 MB from z's memory helper */
} GnomonScatter;

/* z[index[k]] += value[k] for k < count. Indices may repeat. Both arrays must be where z's backend
 * can read them, apart from z, and ready in the order of z's stream; they stay in use until that
 * stream has run the additions. It first waits for a test of the indices, so it cannot be captured
 * into a graph. An index out of range is an error: nothing is added, and z gets a sticky error.
 * An MPI vector is refused: pass its local vector. */
GNOMON_EXPORT SUNErrCode Gnomon_ScatterAdd(size_t count, const sunindextype* index,
                                           const sunrealtype* value, N_Vector z,
                                           GnomonScatter strategy);

/* ---- Kernel fusion ----
 * Operations on deferred clones wait in a queue, and then run as one kernel together with the
 * reduction that needs them. Results are the same bits.
 *
 * A vector is shared once the program knows its array: it was constructed rather than cloned, is
 * managed, was given a pointer, or has returned that array from a getter. An operation on a shared
 * vector is launched before the call returns, so a pointer that the program keeps is never behind.
 */

/* Off by default, unless GNOMON_DEFER=1 when the vector is constructed. Later clones inherit it. */
GNOMON_EXPORT SUNErrCode Gnomon_SetDeferred(N_Vector v, sunbooleantype on);
GNOMON_EXPORT sunbooleantype Gnomon_IsDeferred(N_Vector v);

/* As N_VGetDeviceArrayPointer, but v does not become shared, so a callback that borrows keeps all
 * the fusion. Put your work on v's stream before the next operation on v, and then forget the
 * pointer. Returns NULL if v has no array. */
GNOMON_EXPORT sunrealtype* Gnomon_BorrowDeviceArray(N_Vector v);

/* Puts all queued operations of v and its clones on their stream. It does not wait for them. */
GNOMON_EXPORT SUNErrCode Gnomon_Flush(N_Vector v);

/* Totals for a vector and all its clones, since it was constructed. A call counts for its first
 * input, or its output if it has none. Queued operations have not yet launched or moved anything.
 */
typedef enum GnomonCounter {
  GNOMON_COUNTER_OPERATIONS = 0,  /* calls; a fused or array operation is one */
  GNOMON_COUNTER_LAUNCHES = 1,    /* kernels, or on the host backend loops over the data */
  GNOMON_COUNTER_WAITS = 2,       /* for a reduction's results, or on the GPU for a copy */
  GNOMON_COUNTER_BYTES_MOVED = 3, /* modelled: the size of each array read or written */
  GNOMON_COUNTER_BYTES_SAVED = 4  /* what they would have moved besides, without kernel fusion */
} GnomonCounter;

/* It neither flushes nor waits. */
GNOMON_EXPORT SUNErrCode Gnomon_GetCounter(N_Vector v, GnomonCounter counter, uint64_t* value);

/* ---- Memory ---- */

/* As SUNMemoryHelper_Cuda, but device memory comes from CUDA's stream-ordered pool. Creating and
 * destroying vectors then stalls no other stream, which suits a solver for each grid box. Keep one
 * helper for all the boxes, and pass it to N_VNewWithMemHelp_Cuda.
 *
 * The current device's pool is told to hold on to at least `keep_bytes` of free memory (SIZE_MAX
 * for all); with 0, CUDA gives free memory back at every synchronisation. A vector must be
 * destroyed before its stream. Not every CUDA-aware MPI can send from pool memory. */
GNOMON_EXPORT SUNMemoryHelper Gnomon_NewPoolHelper(size_t keep_bytes, SUNContext sunctx);

/* ---- Failures ----
 * Solvers ignore most return values, so an operation that failed or was refused sets a sticky error
 * on its vectors and their clones. Their reductions then return NaN, and their copies report again.
 * These two functions refuse an MPI vector, which has its own.
 */

/* Waits for v's stream, then returns the code of v's sticky error, or SUN_SUCCESS. Call it after a
 * solve: a launch can fail after the solver's last reduction. Under graph capture it does not wait.
 */
GNOMON_EXPORT SUNErrCode Gnomon_GetFailure(N_Vector v);

/* Waits for v's stream and clears the sticky error of v and its clones; their values may still be
 * wrong. After a device fault, which CUDA cannot recover from, it fails and the error stays. */
GNOMON_EXPORT SUNErrCode Gnomon_ClearFailure(N_Vector v);

#ifdef __cplusplus
}
#endif

#endif
