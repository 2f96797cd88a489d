/* What a program that uses Gnomon's MAGMA modules sees. Code that was written for SUNDIALS's tests
 * the second macro to choose between CUDA and HIP. */
#ifndef GNOMON_MAGMA_MODULES
#define GNOMON_MAGMA_MODULES
#endif
#ifndef SUNDIALS_MAGMA_BACKENDS_CUDA
#define SUNDIALS_MAGMA_BACKENDS_CUDA
#endif
