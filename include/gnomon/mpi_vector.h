/* A vector that is distributed over MPI ranks, with one Gnomon vector on each. It is in a library
 * of its own, Gnomon::mpi, and needs neither a SUNDIALS with MPI nor an MPI that knows CUDA.
 *
 * Collectives. Constructing, cloning, reducing, and destroying the last clone are collective: all
 *   ranks must do them in the same order. Each reduction is one collective. A vector and its clones
 *   share a private communicator, and one thread at a time may use them. N_VGetCommunicator returns
 *   another duplicate, for the caller. The operands of a call must have congruent communicators.
 * Data. Pointers, buffers, printing and the "Local" operations are those of the local vector, and
 *   so are the stream, kernel fusion, the kind of sums and the error norm. The last two must be
 *   the same on all ranks.
 * Errors. A failure on any rank is reported there at once. From the next reduction on it is
 *   reported on all ranks, and all results are NaN. Operations that do not communicate always
 *   return success, since a solver that stopped on one rank would leave the others waiting. */
#ifndef GNOMON_MPI_VECTOR_H
#define GNOMON_MPI_VECTOR_H

#include <mpi.h>
#include <nvector/nvector_cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `local` may have length 0. It stays the caller's, and must outlive this vector; clones have their
 * own. If it is NULL or bad on any rank, or memory is short there, all ranks report and return
 * NULL. Destroy the result with N_VDestroy, before MPI_Finalize. */
GNOMON_EXPORT N_Vector Gnomon_NewMPIVector(MPI_Comm communicator, N_Vector local,
                                           SUNContext sunctx);

/* This rank's local vector, which stays v's. NULL, and no error, if v is not an MPI vector. */
GNOMON_EXPORT N_Vector Gnomon_GetLocalVector(N_Vector v);

/* For v and its clones on this rank: the collectives begun, and the time spent inside MPI on them,
 * which leaves out any wait for the GPU. Either output may be NULL. */
GNOMON_EXPORT SUNErrCode Gnomon_GetMPICost(N_Vector v, uint64_t* collectives, double* seconds);

/* Collective: Gnomon_GetFailure over all ranks, which all get the same code. */
GNOMON_EXPORT SUNErrCode Gnomon_GetMPIFailure(N_Vector v);

/* Gnomon_ClearFailure for this rank. Call it on all. */
GNOMON_EXPORT SUNErrCode Gnomon_ClearMPIFailure(N_Vector v);

/* ---- Non-blocking reductions ----
 * As those of gnomon/requests.h, on MPI vectors, except that a failure of the local part shows only
 * when the request ends. Ranks may end their requests in any order.
 *
 * A rank sends its part from its first call on the vector, its clones or their requests after the
 * GPU has finished, and before it blocks in a call on any MPI vector. So a rank must not block in
 * MPI of its own on another that is waiting for the request, unless Gnomon_TestMPIRequest has said
 * that it is done. */

typedef struct GnomonMPIRequest_* GnomonMPIRequest;

GNOMON_EXPORT SUNErrCode Gnomon_BeginMPIReduction(GnomonReduction kind, N_Vector first,
                                                  N_Vector second, N_Vector third,
                                                  GnomonMPIRequest* request);
GNOMON_EXPORT SUNErrCode Gnomon_BeginMPIReductions(GnomonReduction kind, int count, N_Vector* X,
                                                   N_Vector* Y, N_Vector common,
                                                   GnomonMPIRequest* request);
GNOMON_EXPORT SUNErrCode Gnomon_WaitMPIRequest(GnomonMPIRequest* request, sunrealtype* results);
GNOMON_EXPORT SUNErrCode Gnomon_TestMPIRequest(GnomonMPIRequest* request, sunbooleantype* done,
                                               sunrealtype* results);
GNOMON_EXPORT SUNErrCode Gnomon_AbandonMPIRequest(GnomonMPIRequest* request);

#ifdef __cplusplus
}
#endif

#endif
