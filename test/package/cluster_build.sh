#!/usr/bin/env bash
# Gnomon builds as a cluster may need it: without OpenMP, and against a SUNDIALS whose every header
# includes mpi.h. A C program then links it in each way, and solves.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

copy_sundials sundials
export SUNDIALS_PACKAGE=$scratch/sundials/$LIBDIR/cmake/sundials
cp "$here/mock_sundials/WithMpi.cmake" "$SUNDIALS_PACKAGE"
# A program refers to MPI's library through SUN_COMM_NULL, without knowing it.
cat >>"sundials/$INCLUDEDIR/sundials/sundials_config.h" <<'HEADER'
#ifndef MOCK_MPI
#define MOCK_MPI
#include <mpi.h>
__attribute__((used)) static int (*const mock_reference)(int*) = MPI_Initialized;
#endif
HEADER

CUDAFLAGS=$quick_kernels cmake -S "$SOURCE_DIR" -B gnomon -DSUNDIALS_DIR="$SUNDIALS_PACKAGE" \
  -DGNOMON_OPENMP=OFF -DGNOMON_BUILD_FORTRAN=OFF -DGNOMON_BUILD_EXAMPLES=OFF -DBUILD_TESTING=OFF \
  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_CUDA_ARCHITECTURES=75-virtual \
  -DCMAKE_INSTALL_LIBDIR="$LIBDIR" -DCMAKE_INSTALL_INCLUDEDIR="$INCLUDEDIR"
cmake --build gnomon --config Debug
export INSTALLED=$scratch/installed
cmake --install gnomon --config Debug --prefix "$INSTALLED"

"$NM" --undefined-only --demangle "$INSTALLED/$LIBDIR"/lib*.a >undefined
! grep -E 'MPI::|GOMP_|omp_|__kmpc' undefined || fail "the libraries need OpenMP or MPI's C++ bindings"
run_c_project "$here/outside" outside -DCMAKE_PREFIX_PATH="$INSTALLED"
run_c_project "$here/outside_blocks" blocks -DCMAKE_PREFIX_PATH="$INSTALLED"
"$here/pkg_config.sh"
