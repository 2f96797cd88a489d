/* Gnomon's CUDA N_Vector, under the names of SUNDIALS's NVECTOR_CUDA.
 *
 * Streams. A call runs under the policy of its first input, or of its output if it has none.
 *   Reductions and copies are complete on return; all other operations are queued on the stream,
 *   unless the program has opted in to kernel fusion.
 * Devices. A vector stays on the device that was current when it was constructed, as do its clones.
 * Aliasing. An output may be the same array as an input, but may not overlap it in part. A fused
 *   or array operation equals, bit for bit, the loop of single operations that it stands for.
 * Errors. Every failure goes to the error handlers of the vector's SUNContext. A constructor then
 *   returns NULL, a reduction NaN and a test SUNFALSE. Bad operands leave every output's values
 *   untouched. A vector that should have been written, and was not, gets a sticky error.
 * Lengths. All operands have one length, but the second input of an operation that only writes
 *   vectors may be longer.
 * The MPI vector. Pointers, copies, buffers, printing and policies are those of its local vector.
 *   The other functions refuse it: call SUNDIALS's generic ones.
 *
 * Gnomon's own additions are in the headers under gnomon/. */
#ifndef GNOMON_NVECTOR_CUDA_H
#define GNOMON_NVECTOR_CUDA_H

#include <cuda_runtime.h>
#include <gnomon/atomic_add.h>
#include <gnomon/gnomon.h>
#include <gnomon/requests.h>
#include <stdio.h>
#include <sundials/sundials_nvector.h>
#include <sunmemory/sunmemory_cuda.h>

#ifndef SUNDIALS_NVECTOR_CUDA
#define SUNDIALS_NVECTOR_CUDA 1
#endif

#ifdef __cplusplus
#include <gnomon/reduction_policy.hpp>
extern "C" {
#endif

/* Every call reads the length, the arrays and the policies from here afresh. */
struct _N_VectorContent_Cuda {
  sunindextype length;
  sunbooleantype own_helper; /* whether destroying the vector releases mem_helper */
  SUNMemory host_data;       /* NULL until the vector has such an array */
  SUNMemory device_data;
  SUNCudaExecPolicy* stream_exec_policy; /* never NULL; owned by the vector */
  SUNCudaExecPolicy* reduce_exec_policy;
  SUNMemoryHelper mem_helper;
  void* priv;
};
typedef struct _N_VectorContent_Cuda* N_VectorContent_Cuda;

/* ---- Life cycle. New arrays are uninitialised. ---- */

/* Length 0 and no arrays. */
GNOMON_EXPORT N_Vector N_VNewEmpty_Cuda(SUNContext sunctx);
/* A host array and a device array. */
GNOMON_EXPORT N_Vector N_VNew_Cuda(sunindextype length, SUNContext sunctx);
/* One array in managed memory. */
GNOMON_EXPORT N_Vector N_VNewManaged_Cuda(sunindextype length, SUNContext sunctx);
/* Either of those, from the caller's helper. The helper stays the caller's and must outlive this
 * vector; also its clones, if it cannot be cloned. */
GNOMON_EXPORT N_Vector N_VNewWithMemHelp_Cuda(sunindextype length, sunbooleantype managed,
                                              SUNMemoryHelper helper, SUNContext sunctx);
/* Over the caller's arrays, which Gnomon never frees. host_array may be NULL. */
GNOMON_EXPORT N_Vector N_VMake_Cuda(sunindextype length, sunrealtype* host_array,
                                    sunrealtype* device_array, SUNContext sunctx);
GNOMON_EXPORT N_Vector N_VMakeManaged_Cuda(sunindextype length, sunrealtype* managed_array,
                                           SUNContext sunctx);
/* The same length, kind of memory, policies and op table as w. A clone may outlive w. */
GNOMON_EXPORT N_Vector N_VClone_Cuda(N_Vector w);
/* The same without arrays: usable once it is given a pointer. */
GNOMON_EXPORT N_Vector N_VCloneEmpty_Cuda(N_Vector w);
/* Runs any deferred work, and frees what the vector allocated. NULL is allowed. */
GNOMON_EXPORT void N_VDestroy_Cuda(N_Vector v);

/* ---- Properties and data ---- */

/* SUNDIALS_NVEC_CUDA, on either backend; SUNDIALS_NVEC_CUSTOM for an MPI vector. */
GNOMON_EXPORT N_Vector_ID N_VGetVectorID_Cuda(N_Vector v);
/* 0 after an error. */
GNOMON_EXPORT sunindextype N_VGetLength_Cuda(N_Vector v);
/* The length, and 2. */
GNOMON_EXPORT void N_VSpace_Cuda(N_Vector v, sunindextype* reals, sunindextype* integers);
/* Whether v, or its origin, was constructed as managed. */
GNOMON_EXPORT sunbooleantype N_VIsManagedMemory_Cuda(N_Vector v);

/* NULL if there is no such array. Neither copies nor waits, but both flush deferred operations. If
 * the result is the array that v computes in, no operation on v is deferred from then on.
 * SUNDIALS's N_VGetArrayPointer differs from the first on a managed vector: it waits for the
 * stream, and so do later operations on v, until N_VCopyToDevice_Cuda. */
GNOMON_EXPORT sunrealtype* N_VGetHostArrayPointer_Cuda(N_Vector v);
GNOMON_EXPORT sunrealtype* N_VGetDeviceArrayPointer_Cuda(N_Vector v);
/* Use the caller's array from now on; on a managed vector either sets both. Gnomon never frees the
 * array, and one that the vector allocated stays valid until the vector is destroyed. */
GNOMON_EXPORT void N_VSetHostArrayPointer_Cuda(sunrealtype* array, N_Vector v);
GNOMON_EXPORT void N_VSetDeviceArrayPointer_Cuda(sunrealtype* array, N_Vector v);

/* Copy between the two arrays. Where they are one, these only wait for the vector's stream. */
GNOMON_EXPORT void N_VCopyToDevice_Cuda(N_Vector v);
GNOMON_EXPORT void N_VCopyFromDevice_Cuda(N_Vector v);

/* Copy between the device array and a host buffer of N_VBufSize_Cuda bytes, which holds the raw
 * values in order and no header. A size that sunindextype cannot hold is an error. */
GNOMON_EXPORT SUNErrCode N_VBufSize_Cuda(N_Vector v, sunindextype* bytes);
GNOMON_EXPORT SUNErrCode N_VBufPack_Cuda(N_Vector v, void* buffer);
GNOMON_EXPORT SUNErrCode N_VBufUnpack_Cuda(N_Vector v, void* buffer);

/* Print the device array's current values, one to a line. The host array is left alone. */
GNOMON_EXPORT void N_VPrint_Cuda(N_Vector v);
GNOMON_EXPORT void N_VPrintFile_Cuda(N_Vector v, FILE* file);

/* Copies both policies; NULL restores a default. On failure the old ones stay. */
GNOMON_EXPORT SUNErrCode N_VSetKernelExecPolicy_Cuda(N_Vector v, SUNCudaExecPolicy* streaming,
                                                     SUNCudaExecPolicy* reduction);

/* ---- Element-wise operations ---- */

/* z = a x + b y */
GNOMON_EXPORT void N_VLinearSum_Cuda(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y,
                                     N_Vector z);
/* z = c */
GNOMON_EXPORT void N_VConst_Cuda(sunrealtype c, N_Vector z);
/* z = x y */
GNOMON_EXPORT void N_VProd_Cuda(N_Vector x, N_Vector y, N_Vector z);
/* z = x / y */
GNOMON_EXPORT void N_VDiv_Cuda(N_Vector x, N_Vector y, N_Vector z);
/* z = c x */
GNOMON_EXPORT void N_VScale_Cuda(sunrealtype c, N_Vector x, N_Vector z);
/* z = |x| */
GNOMON_EXPORT void N_VAbs_Cuda(N_Vector x, N_Vector z);
/* z = 1 / x */
GNOMON_EXPORT void N_VInv_Cuda(N_Vector x, N_Vector z);
/* z = x + b */
GNOMON_EXPORT void N_VAddConst_Cuda(N_Vector x, sunrealtype b, N_Vector z);
/* z = 1 where |x| >= c, else 0 */
GNOMON_EXPORT void N_VCompare_Cuda(sunrealtype c, N_Vector x, N_Vector z);

/* ---- Reductions ----
 * A NaN in the data reaches every sum, norm and minimum, unless it is masked out (id <= 0). At
 * length 0 sums and norms are 0, minima SUN_BIG_REAL and tests SUNTRUE. */

/* sum x y */
GNOMON_EXPORT sunrealtype N_VDotProd_Cuda(N_Vector x, N_Vector y);
/* max |x| */
GNOMON_EXPORT sunrealtype N_VMaxNorm_Cuda(N_Vector x);
/* min x */
GNOMON_EXPORT sunrealtype N_VMin_Cuda(N_Vector x);
/* sum |x| */
GNOMON_EXPORT sunrealtype N_VL1Norm_Cuda(N_Vector x);
/* S = sum (x w)^2, over all elements or those where id > 0 */
GNOMON_EXPORT sunrealtype N_VWSqrSumLocal_Cuda(N_Vector x, N_Vector w);
GNOMON_EXPORT sunrealtype N_VWSqrSumMaskLocal_Cuda(N_Vector x, N_Vector w, N_Vector id);
/* sqrt(S / length), or max |x w| if Gnomon_SetErrorNorm has chosen that */
GNOMON_EXPORT sunrealtype N_VWrmsNorm_Cuda(N_Vector x, N_Vector w);
GNOMON_EXPORT sunrealtype N_VWrmsNormMask_Cuda(N_Vector x, N_Vector w, N_Vector id);
/* sqrt(S) */
GNOMON_EXPORT sunrealtype N_VWL2Norm_Cuda(N_Vector x, N_Vector w);
/* The least of SUN_BIG_REAL and of num / denom where denom is not 0 */
GNOMON_EXPORT sunrealtype N_VMinQuotient_Cuda(N_Vector num, N_Vector denom);
/* z = 1 / x, leaving z alone where x is 0. True if x has no 0. */
GNOMON_EXPORT sunbooleantype N_VInvTest_Cuda(N_Vector x, N_Vector z);
/* c = 2, 1, -1, -2 asks for x > 0, >= 0, <= 0, < 0, and c = 0 for nothing. m = 1 where x breaks its
 * constraint, else 0. True if none is broken. */
GNOMON_EXPORT sunbooleantype N_VConstrMask_Cuda(N_Vector c, N_Vector x, N_Vector m);

/* ---- Fused and array operations ----
 * Counts run from 1, without limit. The arrays of coefficients and vectors are not kept. */

/* z = sum c[j] X[j] */
GNOMON_EXPORT SUNErrCode N_VLinearCombination_Cuda(int count, sunrealtype* c, N_Vector* X,
                                                   N_Vector z);
/* Z[j] = a[j] x + Y[j] */
GNOMON_EXPORT SUNErrCode N_VScaleAddMulti_Cuda(int count, sunrealtype* a, N_Vector x, N_Vector* Y,
                                               N_Vector* Z);
/* dots[j] = sum x Y[j] */
GNOMON_EXPORT SUNErrCode N_VDotProdMulti_Cuda(int count, N_Vector x, N_Vector* Y,
                                              sunrealtype* dots);
/* Z[i] = a X[i] + b Y[i] */
GNOMON_EXPORT SUNErrCode N_VLinearSumVectorArray_Cuda(int count, sunrealtype a, N_Vector* X,
                                                      sunrealtype b, N_Vector* Y, N_Vector* Z);
/* Z[i] = c[i] X[i] */
GNOMON_EXPORT SUNErrCode N_VScaleVectorArray_Cuda(int count, sunrealtype* c, N_Vector* X,
                                                  N_Vector* Z);
/* Z[i] = c */
GNOMON_EXPORT SUNErrCode N_VConstVectorArray_Cuda(int count, sunrealtype c, N_Vector* Z);
/* norms[i] = the WRMS norm of X[i] with weights W[i] */
GNOMON_EXPORT SUNErrCode N_VWrmsNormVectorArray_Cuda(int count, N_Vector* X, N_Vector* W,
                                                     sunrealtype* norms);
GNOMON_EXPORT SUNErrCode N_VWrmsNormMaskVectorArray_Cuda(int count, N_Vector* X, N_Vector* W,
                                                         N_Vector id, sunrealtype* norms);
/* Z[j][i] = a[j] X[i] + Y[j][i], for i < count and j < terms */
GNOMON_EXPORT SUNErrCode N_VScaleAddMultiVectorArray_Cuda(int count, int terms, sunrealtype* a,
                                                          N_Vector* X, N_Vector** Y, N_Vector** Z);
/* Z[i] = sum c[j] X[j][i], for i < count and j < terms */
GNOMON_EXPORT SUNErrCode N_VLinearCombinationVectorArray_Cuda(int count, int terms, sunrealtype* c,
                                                              N_Vector** X, N_Vector* Z);

/* ---- Toggles ----
 * All start on. Off, SUNDIALS loops over single operations: slower, with the same bits. A toggle
 * affects this vector and its later clones. The first sets all ten. */

GNOMON_EXPORT SUNErrCode N_VEnableFusedOps_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableLinearCombination_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableScaleAddMulti_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableDotProdMulti_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableLinearSumVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableScaleVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableConstVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableWrmsNormVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableWrmsNormMaskVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableScaleAddMultiVectorArray_Cuda(N_Vector v, sunbooleantype on);
GNOMON_EXPORT SUNErrCode N_VEnableLinearCombinationVectorArray_Cuda(N_Vector v, sunbooleantype on);

#ifdef __cplusplus
}
#endif

#endif
