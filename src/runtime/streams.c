#include "runtime/streams.h"

GnStatus gn_wait_for_stream(cudaStream_t stream) {
  return gn_cuda_status(cudaStreamSynchronize(stream), "waiting for the stream failed");
}

GnStatus gn_order_streams(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = NULL;
  cudaError_t error = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  if (error == cudaSuccess) {
    error = cudaEventRecord(event, earlier);
    if (error == cudaSuccess) error = cudaStreamWaitEvent(later, event, 0);
    (void)cudaEventDestroy(event);  // CUDA keeps it until the wait is over
  }
  return gn_cuda_status(error, "cannot order the operands' streams");
}

GnStatus gn_stream_is_capturing(cudaStream_t stream, bool* capturing) {
  enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(stream, &capture);
  *capturing = capture != cudaStreamCaptureStatusNone;
  return gn_cuda_status(error, "the stream cannot be used");
}
