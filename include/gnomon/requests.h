/* Non-blocking reductions. nvector/nvector_cuda.h includes this file. */
#ifndef GNOMON_REQUESTS_H
#define GNOMON_REQUESTS_H

#include <gnomon/gnomon.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each is the N_V function of that name, with the same operands and the same bits. The two tests
 * give 1 for true and 0 for false. */
typedef enum GnomonReduction {
  GNOMON_DOT_PROD = 0,
  GNOMON_MAX_NORM = 1,
  GNOMON_MIN = 2,
  GNOMON_L1_NORM = 3,
  GNOMON_WL2_NORM = 4,
  GNOMON_WRMS_NORM = 5,
  GNOMON_WRMS_NORM_MASK = 6,
  GNOMON_WSQR_SUM = 7,
  GNOMON_WSQR_SUM_MASK = 8,
  GNOMON_MIN_QUOTIENT = 9,
  GNOMON_INV_TEST = 10,
  GNOMON_CONSTR_MASK = 11
} GnomonReduction;

/* A reduction under way. One thread at a time may use it. It may outlive its vectors and their
 * stream, but not their SUNContext, nor a memory helper that they only borrow. */
typedef struct GnomonRequest_* GnomonRequest;

/* Queues the reduction on the stream, as an element-wise operation would be, and returns. Later
 * operations may overwrite the operands. On the host backend it computes before it returns.
 * first, second and third are the N_V function's arguments in order; those it lacks are ignored.
 * On failure *request is NULL. MPI vectors are refused: they have requests of their own. */
GNOMON_EXPORT SUNErrCode Gnomon_BeginReduction(GnomonReduction kind, N_Vector first,
                                               N_Vector second, N_Vector third,
                                               GnomonRequest* request);

/* The same for `count` results, of any kind but the tests. Result j reduces X[j], and Y[j] if the
 * kind has a weight or a denominator. `common` is the other factor of every dot product, or the
 * mask. The lists are not kept. */
GNOMON_EXPORT SUNErrCode Gnomon_BeginReductions(GnomonReduction kind, int count, N_Vector* X,
                                                N_Vector* Y, N_Vector common,
                                                GnomonRequest* request);

/* Waits for the results, then frees the request and sets *request to NULL. After a failure the
 * results are NaN. A NULL *request is an error, and makes the first result NaN. */
GNOMON_EXPORT SUNErrCode Gnomon_WaitRequest(GnomonRequest* request, sunrealtype* results);

/* Never waits. If the request is done, it is as Gnomon_WaitRequest, unless `results` is NULL: then
 * it only asks, and the request stays. */
GNOMON_EXPORT SUNErrCode Gnomon_TestRequest(GnomonRequest* request, sunbooleantype* done,
                                            sunrealtype* results);

/* Gnomon_WaitRequest without the results. A NULL *request is allowed. */
GNOMON_EXPORT SUNErrCode Gnomon_AbandonRequest(GnomonRequest* request);

/* ---- Partial results, for a vector that is distributed over several of Gnomon's ---- */

/* A result before its last rounding and its square root. Its bytes may be sent to a process that
 * has the same release of Gnomon; they are not for storing. */
typedef struct GnomonPartial {
  SUNErrCode failure; /* a zeroed partial with this set stands for a local vector that failed */
  int32_t opaque_head;
  uint64_t opaque[11];
} GnomonPartial;

/* Gnomon_WaitRequest, with a partial for each result. */
GNOMON_EXPORT SUNErrCode Gnomon_WaitForPartials(GnomonRequest* request, GnomonPartial* partials);

/* The partial of a dot product that came to `value`. */
GNOMON_EXPORT GnomonPartial Gnomon_MakeSumPartial(sunrealtype value, GnomonSums sums);

/* The partial of both vectors together. Binned sums are bitwise independent of the order of
 * merging. It fails if either has, or with SUN_ERR_ARG_INCOMPATIBLE if they differ in kind, in
 * their sums or in their error norm. */
GNOMON_EXPORT GnomonPartial Gnomon_MergePartials(GnomonPartial left, GnomonPartial right);

/* The result over all the merged vectors, or NaN if the partial has failed. */
GNOMON_EXPORT sunrealtype Gnomon_FinishPartial(GnomonPartial partial);

#ifdef __cplusplus
}
#endif

#endif
