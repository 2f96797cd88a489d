// The processor under test: the GPU, or the CPU.
#pragma once

#include <nvector/nvector_cuda.h>
#include <stdbool.h>

#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef sunrealtype Real;

extern SUNContext sunctx;
extern bool on_gpu;

// Ends the program: a figure from a run that went wrong would mislead.
__attribute__((noreturn, format(printf, 1, 2))) void die(const char* format, ...);
#define MUST(call) ((call) == 0 ? (void)0 : die("%s failed", #call))

// Says on standard error what has not been timed. The GPU report counts these lines in its verdict.
__attribute__((format(printf, 2, 3))) void note_skipped(const char* reason, const char* format,
                                                        ...);

// For a peer's call, whose failure must not cost the other contenders their times. Returns whether
// the status is 0, after saying otherwise.
bool succeeded(int status, const char* call);

// Makes the context, and follows GNOMON_BACKEND; if that is unset, takes the GPU if there is one.
void open_machine(void);
void close_machine(void);

// A line that names the hardware.
const char* machine_name(void);

// The last level of cache.
size_t cache_bytes(void);

// NULL if that many more bytes of vectors leave some memory spare, or else the reason. On a GPU, a
// vector takes host memory only if its host array is used.
const char* lack_of_room(double bytes, bool uses_host_arrays);

// Waits for all work.
void finish(void);

// One element of an array in the processor's memory.
Real peek(const Real* array, size_t index);

// Whether a result is as `wanted`, given that it is a sum of this many terms.
bool is_close(double value, double wanted, size_t terms);

// The array in which a vector of any kind computes.
Real* array_of(N_Vector v);

// Results are checked at this many places, the first and last elements among them.
enum { PROBES = 17 };
static inline size_t probe_index(size_t probe, size_t length) {
  return (length - 1) * probe / (PROBES - 1);
}
