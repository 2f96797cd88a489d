// cuSPARSE's own handles need a driver, so the tests bring theirs, which hold a stream and nothing
// else. Its descriptors need none, and are replaced only in the programs that do not link cuSPARSE.
#include <cusparse.h>
#include <stdlib.h>

struct cusparseContext {
  cudaStream_t stream;
};

static cusparseStatus_t status_of(const void* allocated) {
  return allocated ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  *handle = calloc(1, sizeof(struct cusparseContext));
  return status_of(*handle);
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  free(handle);
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t streamId) {
  handle->stream = streamId;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* streamId) {
  *streamId = handle->stream;
  return CUSPARSE_STATUS_SUCCESS;
}

#if defined(GNOMON_EMULATED) || defined(WITHOUT_CUSPARSE)
struct cusparseMatDescr {
  cusparseIndexBase_t base;
};

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* descriptor) {
  *descriptor = calloc(1, sizeof(struct cusparseMatDescr));
  return status_of(*descriptor);
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descriptor) {
  free(descriptor);
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descriptor, cusparseIndexBase_t base) {
  descriptor->base = base;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor) {
  return descriptor->base;
}

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor) {
  (void)descriptor;
  return CUSPARSE_MATRIX_TYPE_GENERAL;
}
#endif
