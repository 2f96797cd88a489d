// Lazy streams, events and graph capture.
#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "runtime.hpp"

namespace emulator {
namespace {

struct Stream;

// The point in a stream after its first `count` items.
struct Position {
  Stream* stream;
  size_t count;
};

struct Item {
  Work work;
  std::vector<Position> after;
};

}  // namespace
}  // namespace emulator

struct CUgraph_st {
  std::vector<emulator::Work> work;
  bool invalidated = false;
};

namespace emulator {
namespace {

unsigned long long next_id() {
  static unsigned long long count = 0;
  return count++;
}

struct Stream {
  unsigned long long id = next_id();
  bool blocking = true;  // waits for the legacy stream, which waits for it
  bool asked = false;    // whether a query has already been told "not ready"
  size_t done = 0;
  std::deque<Item> queue;
  std::unique_ptr<CUgraph_st> capture;
};

// Every stream that there has been, by device and handle. A legacy stream's handle is NULL. A
// destroyed stream stays, under a handle that no caller has, so that its work can still finish.
std::map<std::pair<int, cudaStream_t>, std::unique_ptr<Stream>>& streams() {
  static std::map<std::pair<int, cudaStream_t>, std::unique_ptr<Stream>> all;
  for (cudaStream_t built_in : {cudaStream_t{}, cudaStreamPerThread}) {
    std::unique_ptr<Stream>& stream = all[{current_device(), built_in}];
    if (!stream) stream = std::make_unique<Stream>();
  }
  return all;
}

cudaStream_t new_handle() {
  static std::deque<char> handles;
  return reinterpret_cast<cudaStream_t>(&handles.emplace_back());
}

// As in the driver, a new stream gets the handle of the one that was destroyed last.
std::vector<cudaStream_t>& free_handles() {
  static std::vector<cudaStream_t> handles;
  return handles;
}

cudaStreamCaptureMode& capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

// Returns whether there were any.
bool invalidate_captures() {
  bool any = false;
  for (const auto& [key, stream] : streams()) {
    if (stream->capture) any = stream->capture->invalidated = true;
  }
  return any;
}

bool captures_a_blocking_stream() {
  return std::any_of(streams().begin(), streams().end(), [](const auto& entry) {
    return entry.second->capture && entry.second->blocking;
  });
}

std::map<cudaEvent_t, std::unique_ptr<std::vector<Position>>>& events() {
  static std::map<cudaEvent_t, std::unique_ptr<std::vector<Position>>> all;
  return all;
}

Stream& stream_of(cudaStream_t handle) {
  const auto found = streams().find({current_device(), handle});
  if (found == streams().end()) die("use of a destroyed stream, or of another device's");
  return *found->second;
}

// All that new work on a stream would have to wait for.
std::vector<Position> unfinished_before(cudaStream_t handle) {
  const bool blocking = stream_of(handle).blocking;
  std::vector<Position> positions;
  for (const auto& [key, other] : streams()) {
    const auto [device, other_handle] = key;
    if (device != current_device()) continue;
    const bool implied =
        blocking && other->blocking && (handle == nullptr || other_handle == nullptr);
    if ((other_handle == handle || implied) && !other->queue.empty())
      positions.push_back({other.get(), other->done + other->queue.size()});
  }
  return positions;
}

void run_until(const Position& position) {  // NOLINT(misc-no-recursion): follows the dependencies
  Stream& stream = *position.stream;
  while (stream.done < position.count) {
    const Item item = std::move(stream.queue.front());
    for (const Position& earlier : item.after) run_until(earlier);
    if (item.work && device_fault() == cudaSuccess) item.work();
    stream.queue.pop_front();
    stream.done++;
    stream.asked = false;
  }
}

void push(cudaStream_t handle, Work work, std::vector<Position> after) {
  for (const Position& position : unfinished_before(handle)) after.push_back(position);
  stream_of(handle).queue.push_back({std::move(work), std::move(after)});
}

cudaError_t count_synchronize() {
  return happens_to_fail(EMULATED_SYNCHRONIZE) ? cudaErrorInvalidValue : cudaSuccess;
}

}  // namespace

bool breaks_a_capture() {
  return capture_mode() != cudaStreamCaptureModeRelaxed && invalidate_captures();
}

void enqueue(cudaStream_t stream, Work work) {
  if (stream_of(stream).capture)
    stream_of(stream).capture->work.push_back(std::move(work));
  else
    push(stream, std::move(work), {});
}

cudaError_t finish(cudaStream_t stream) {
  if (stream_of(stream).capture) return cudaErrorStreamCaptureUnsupported;
  for (const Position& position : unfinished_before(stream)) run_until(position);
  return cudaSuccess;
}

void finish_all() {
  for (const auto& [key, stream] : streams())
    run_until({stream.get(), stream->done + stream->queue.size()});
}

}  // namespace emulator

using emulator::api_call;
using emulator::stream_of;
using emulator::unsafe_api_call;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call([&] {
    auto made = std::make_unique<emulator::Stream>();
    made->blocking = flags != cudaStreamNonBlocking;
    std::vector<cudaStream_t>& free_handles = emulator::free_handles();
    if (free_handles.empty()) free_handles.push_back(emulator::new_handle());
    *stream = free_handles.back();
    free_handles.pop_back();
    emulator::streams()[{emulator::current_device(), *stream}] = std::move(made);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const emulator::RuntimeLock lock;
  (void)stream_of(stream);  // which stops at a bad handle
  auto entry = emulator::streams().extract({emulator::current_device(), stream});
  entry.key().second = emulator::new_handle();
  emulator::streams().insert(std::move(entry));
  emulator::free_handles().push_back(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api_call([&] {
    *id = stream_of(stream).id;
    return stream_of(stream).capture ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return unsafe_api_call([&] {
    if (emulator::unfinished_before(stream).empty()) return cudaSuccess;
    return std::exchange(stream_of(stream).asked, true) ? emulator::finish(stream)
                                                        : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return unsafe_api_call([&] {
    const cudaError_t error = emulator::count_synchronize();
    return error != cudaSuccess ? error : emulator::finish(stream);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([] {
    if (emulator::invalidate_captures()) return cudaErrorStreamCaptureUnsupported;
    emulator_state()->device_stalls++;
    emulator::finish_all();
    return emulator::count_synchronize();
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return api_call([&] {
    if (emulator::happens_to_fail(EMULATED_EVENT)) return cudaErrorMemoryAllocation;
    auto made = std::make_unique<std::vector<emulator::Position>>();
    *event = reinterpret_cast<cudaEvent_t>(made.get());
    emulator::events()[*event] = std::move(made);
    emulator_state()->live_allocations++;
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call([&] {
    if (stream_of(stream).capture) emulator::die("events in a capture are not emulated");
    *emulator::events().at(event) = emulator::unfinished_before(stream);
    return cudaSuccess;
  });
}

// As for a stream, the first query of unfinished work says so, and the second runs it.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return unsafe_api_call([&] {
    for (const emulator::Position& position : *emulator::events().at(event)) {
      if (position.stream->done >= position.count) continue;
      if (!std::exchange(position.stream->asked, true)) return cudaErrorNotReady;
      emulator::run_until(position);
    }
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return unsafe_api_call([&] {
    for (const emulator::Position& position : *emulator::events().at(event))
      emulator::run_until(position);
    return emulator::count_synchronize();
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&] {
    if (stream_of(stream).capture) return cudaErrorStreamCaptureUnsupported;
    emulator::push(stream, nullptr, *emulator::events().at(event));
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const emulator::RuntimeLock lock;
  emulator_state()->live_allocations -= emulator::events().erase(event);
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call([&] {
    if (stream == nullptr && emulator::captures_a_blocking_stream())
      return cudaErrorStreamCaptureImplicit;
    *status =
        stream_of(stream).capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, emulator::capture_mode());
  return cudaSuccess;
}

// Every capture is in the global mode.
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return api_call([&] {
    stream_of(stream).capture = std::make_unique<CUgraph_st>();
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api_call([&] {
    std::unique_ptr<CUgraph_st> captured = std::move(stream_of(stream).capture);
    *graph = captured->invalidated ? nullptr : captured.release();
    return *graph != nullptr ? cudaSuccess : cudaErrorStreamCaptureInvalidated;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  *runnable = new CUgraph_st(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return api_call([&] {
    for (const emulator::Work& work : runnable->work) emulator::enqueue(stream, work);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) { return cudaGraphDestroy(runnable); }
