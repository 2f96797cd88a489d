/* The CUDA memory helper: host, pinned, device and managed memory, with statistics.
 *
 * A queue is a pointer to a cudaStream_t. NULL means the helper's default queue if it has one, else
 * stream 0. Failures go to the helper's context. Host memory needs no GPU and no driver. */
#ifndef GNOMON_SUNMEMORY_CUDA_H
#define GNOMON_SUNMEMORY_CUDA_H

#include <cuda_runtime.h>
#include <gnomon/compat.h>
#include <gnomon/export.h>
#include <sundials/sundials_memory.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A new helper, or NULL. Threads may share it. */
GNOMON_EXPORT SUNMemoryHelper SUNMemoryHelper_Cuda(SUNContext sunctx);

/* A helper with the same operations and default queue, whose statistics start at zero. */
GNOMON_EXPORT SUNMemoryHelper SUNMemoryHelper_Clone_Cuda(SUNMemoryHelper helper);

/* Gives up the caller's hold on the helper. Vectors made over it keep it alive. NULL is allowed. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_Destroy_Cuda(SUNMemoryHelper helper);

/* Allocates `bytes` of uninitialised memory. On failure *memory is NULL. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_Alloc_Cuda(SUNMemoryHelper helper, SUNMemory* memory,
                                                    size_t bytes, SUNMemoryType type, void* queue);

/* The same, and records `stride` in the result, from SUNDIALS 7.3 on. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_AllocStrided_Cuda(SUNMemoryHelper helper,
                                                           SUNMemory* memory, size_t bytes,
                                                           size_t stride, SUNMemoryType type,
                                                           void* queue);

/* Frees the SUNMemory, and its array if it owns it. NULL is allowed. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_Dealloc_Cuda(SUNMemoryHelper helper, SUNMemory memory,
                                                      void* queue);

/* Copy on the queue's stream. The first is complete on return; the second only queues the copy.
 * Between two host or pinned arrays both copy at once, whatever the stream holds. Neither reads
 * helper->content, so both can be installed in another helper. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_Copy_Cuda(SUNMemoryHelper helper, SUNMemory to,
                                                   SUNMemory from, size_t bytes, void* queue);
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_CopyAsync_Cuda(SUNMemoryHelper helper, SUNMemory to,
                                                        SUNMemory from, size_t bytes, void* queue);

/* For one type of memory: calls that allocated, calls that freed, bytes held now, and their peak.
 * The figures cover the vectors made over this helper and all their clones. */
GNOMON_EXPORT SUNErrCode SUNMemoryHelper_GetAllocStats_Cuda(SUNMemoryHelper helper,
                                                            SUNMemoryType type,
                                                            unsigned long* allocations,
                                                            unsigned long* deallocations,
                                                            size_t* bytes, size_t* peak_bytes);

#ifdef __cplusplus
}
#endif

#endif
