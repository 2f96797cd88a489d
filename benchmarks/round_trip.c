// Times a short reduction from its call to its result, with each way of waiting for that. A solver
// can do nothing meanwhile, so on short vectors this decides much of its time.
#include <stdlib.h>

#include "kernels.h"
#include "machine.h"
#include "options.h"
#include "table.h"

static double sample_reduction(void* state, size_t repeats) {
  N_Vector ones = state;
  const double length = (double)N_VGetLength(ones);
  double total = 0;
  finish();
  const double start = now();
  for (size_t r = 0; r < repeats; r++) total += (double)N_VL1Norm(ones);
  const double seconds = now() - start;
  if (!is_close(total / (double)repeats, length, (size_t)length)) die("Gnomon's result is wrong");
  return seconds;
}

// ---- The least that either way can cost: a kernel that only writes a flag in pinned memory

typedef struct {
  uint64_t *flag, *flag_on_device;
  bool polls;
} Signal;

static void poll_for(const uint64_t* flag, uint64_t value) {
  enum { MOST_POLLS = 1 << 22 };  // a millisecond or more
  for (size_t polls = 0; polls < MOST_POLLS; polls++)
    if (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == value) return;
  // A kernel that faults never writes the flag, and only CUDA can tell.
  MUST(cudaStreamSynchronize(NULL));
}

static double sample_signal(void* state, size_t repeats) {
  const Signal* signal = state;
  finish();
  *signal->flag = 0;
  const double start = now();
  for (uint64_t value = 1; value <= repeats; value++) {
    MUST(launch_signal(signal->flag_on_device, value));
    if (signal->polls)
      poll_for(signal->flag, value);
    else
      MUST(cudaStreamSynchronize(NULL));
  }
  return now() - start;
}

static Signal new_signal(void) {
  void* pinned = NULL;
  void* mapped = NULL;
  MUST(cudaHostAlloc(&pinned, sizeof(uint64_t), cudaHostAllocMapped));
  MUST(cudaHostGetDevicePointer(&mapped, pinned, 0));
  return (Signal){pinned, mapped, false};
}

// ---- The table

// Gnomon polls only where the host may touch managed memory while a kernel runs.
static bool gnomon_polls(void) {
  int device = 0;
  int concurrent = 0;
  MUST(cudaGetDevice(&device));
  MUST(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, device));
  return concurrent != 0;
}

static void time_row(size_t length, Signal signal, Pace pace) {
  const double bytes = (double)(length * sizeof(Real));
  const char* lack = lack_of_room(2 * bytes, false);
  if (!lack && on_gpu && !gnomon_polls()) lack = "Gnomon does not poll on this device";
  if (lack) {
    skip_row(length, lack);
    return;
  }
  // For a managed vector, Gnomon runs the same kernel and then synchronises. The host never touches
  // this one's array, so it stays on the device.
  N_Vector plain = N_VNew_Cuda((sunindextype)length, sunctx);
  N_Vector managed = N_VNewManaged_Cuda((sunindextype)length, sunctx);
  if (!plain || !managed) die("cannot make a vector of length %zu", length);
  N_VConst(1, plain);
  N_VConst(1, managed);

  Signal polled = signal;
  polled.polls = true;
  Trial trials[] = {{"polled", 0, sample_reduction, .state = plain},
                    {"synchronising", 0, sample_reduction, .state = managed},
                    {"launch+poll", 0, sample_signal, .state = &polled},
                    {"launch+wait", 0, sample_signal, .state = &signal}};
  const size_t count = on_gpu ? COUNT_OF(trials) : 2;
  race(trials, count, pace);
  add_row(length, bytes, trials, count);
  N_VDestroy(managed);
  N_VDestroy(plain);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1,1e3,1e4,1e5");
  open_machine();
  open_tables(options.csv);
  const Signal signal = on_gpu ? new_signal() : (Signal){0};
  if (wants_case(&options, "round_trip")) {
    begin_table("round_trip", on_gpu ? "N_VL1Norm, and a kernel that only writes a flag"
                                     : "N_VL1Norm. On the CPU, neither contender waits");
    for (size_t n = 0; n < options.length_count; n++)
      time_row(options.lengths[n], signal, options.pace);
  }
  if (on_gpu) MUST(cudaFreeHost(signal.flag));
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
