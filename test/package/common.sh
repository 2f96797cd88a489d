# Sourced by the tests that use Gnomon from outside. CMakeLists.txt sets their environment.
# shellcheck shell=bash
set -euo pipefail
unset CDPATH
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Either would send an installation or a search somewhere else.
unset DESTDIR SUNDIALS_ROOT

fail() { echo "FAILED: $*" >&2; exit 1; }
skip() { echo "skipped: $*"; exit 77; }
need() { command -v "$1" >/dev/null || skip "there is no $1"; }

# fails_with PATTERN COMMAND...: the command fails, and says so. CMake breaks its lines anywhere.
fails_with() {
  "${@:2}" >log 2>&1 && fail "this should have failed: ${*:2}"
  tr -s ' \n' '  ' <log | grep -E -- "$1" >/dev/null || fail "$1 is not in: $(<log)"
}

# For a build in which no kernel runs.
# shellcheck disable=SC2034 # the tests use it
quick_kernels='-Xcicc -O0'

install_to() { cmake --install "$BUILD_DIR" --config "$CONFIG" --prefix "$1"; }

# run_project SOURCE FOLDER CMAKE_OPTION...: configures, builds and tests a user's project. Its
# SUNDIALS is that of $SUNDIALS_PACKAGE, or else the build's.
run_project() {
  cmake -S "$1" -B "$2" -DSUNDIALS_DIR="${SUNDIALS_PACKAGE:-$SUNDIALS_DIR}" "${@:3}"
  cmake --build "$2" --config Debug
  ctest --test-dir "$2" --build-config Debug --output-on-failure --no-tests=error
}

# The same, where any use of a C++ or CUDA compiler fails.
run_c_project() { CXX=false CUDACXX=false run_project "$@"; }

# copy_sundials PREFIX: the real SUNDIALS, with headers and a package that the test may edit.
copy_sundials() {
  local library package=$1/$LIBDIR/cmake/sundials
  mkdir -p "$1/$INCLUDEDIR" "$package"
  cp -rL "$SUNDIALS_INCLUDE"/{cvode,nvector,sundials,sunlinsol,sunmatrix,sunmemory,sunnonlinsol} "$1/$INCLUDEDIR"
  for library in "$SUNDIALS_LIB"/libsundials_*; do
    [[ ${library##*/} == *@(cuda|fused)* ]] || ln -s "$library" "$1/$LIBDIR"
  done
  cp "$here/mock_sundials/SUNDIALSConfig.cmake" "$SUNDIALS_DIR/SUNDIALSConfigVersion.cmake" "$package"
}

# make_mock_sundials PREFIX: a SUNDIALS with CUDA modules that can be neither compiled nor run.
make_mock_sundials() {
  local header module library
  copy_sundials "$1"
  cp "$here/mock_sundials/WithCuda.cmake" "$1/$LIBDIR/cmake/sundials"
  for header in nvector/nvector_cuda.h sundials/sundials_cuda_policies.hpp \
    sunmemory/sunmemory_cuda.h sunmatrix/sunmatrix_cusparse.h; do
    echo '#error "the decoy header was included"' >"$1/$INCLUDEDIR/$header"
  done

  "$CC" -fPIC -c "$here/mock_sundials/decoy.c" -o nveccuda.o
  cp nveccuda.o cvode_fused_cuda.o
  "$CC" -fPIC -c -x c /dev/null -o cvode_fused_stubs.o
  for module in nveccuda cvode_fused_cuda cvode_fused_stubs; do
    library=libsundials_$module
    "$AR" rcs "$1/$LIBDIR/$library.a" $module.o
    "$CC" -shared -Wl,-soname,$library.so.7 $module.o -o "$1/$LIBDIR/$library.so.7"
    ln -s $library.so.7 "$1/$LIBDIR/$library.so"
  done
}
