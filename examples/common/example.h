// What the examples share: errors, set-up, and checking an answer.
#pragma once

#include <nvector/nvector_cuda.h>
#include <stdbool.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

// ---- Errors. Gnomon and SUNDIALS report the cause; these say where, and end the program.

// For a call that returns 0 on success, as those of SUNDIALS, Gnomon, CUDA and pthreads do.
#define CHECK(call) check_status((int)(call), #call, __FILE__, __LINE__)
#define REQUIRE(condition) \
  ((condition) ? (void)0 : stop("%s:%d: failed: %s", __FILE__, __LINE__, #condition))

void check_status(int status, const char* call, const char* file, int line);
__attribute__((format(printf, 1, 2))) _Noreturn void stop(const char* format, ...);

// ---- Set-up

// Whether an environment variable has a value.
bool is_set(const char* variable);

// Lets Gnomon choose the backend unless GNOMON_BACKEND does. Prints it, and returns it.
GnomonBackend choose_backend(void);

// Neither returns NULL.
SUNContext new_context(void);
N_Vector new_vector(sunindextype length, SUNContext sunctx);

// Element i of a vector.
typedef double Formula(size_t i);

// Sets v on the host, and copies it to the device.
void fill(N_Vector v, Formula* formula);

// ---- Right-hand sides with kernels of their own

bool is_on_gpu(N_Vector v);
cudaStream_t stream_of(N_Vector v);

// What a callback returns to its solver after a launch: 0, or with a message -1.
int launch_result(cudaError_t error);

// ---- Answers. Each check prints its verdict, and a NaN fails it.

bool verdict(const char* claim, bool holds);

// The largest relative error.
double error_of_array(const sunrealtype* values, size_t length, Formula* exact);
double error_of(N_Vector v, Formula* exact);
bool is_small(const char* name, double error, double allowed);

bool have_same_bits(N_Vector a, N_Vector b);
uint64_t count_of(N_Vector v, GnomonCounter counter);
