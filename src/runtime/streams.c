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

GnStatus gn_stream_id(cudaStream_t stream, unsigned long long* id) {
  const cudaError_t error = cudaStreamGetId(stream, id);
  ++*id;
  return gn_cuda_status(error, "the stream cannot be used");
}

GnStatus gn_wait_for_device(void) {
  return gn_cuda_status(cudaDeviceSynchronize(), "waiting for the device failed");
}

// cudaFree waits for all streams, since any kernel may be using the memory. CUDA's documents say
// only that it may do so, but every call that is promised to wait for a destroyed stream also
// invalidates captures. The suite `ordering` tests this on the card.
GnStatus gn_wait_for_device_beside_captures(void) {
  void* byte = NULL;
  cudaError_t error = cudaMalloc(&byte, 1);
  if (error == cudaSuccess) error = cudaFree(byte);
  return gn_cuda_status(error, "waiting for the device failed");
}
