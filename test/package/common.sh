# Sourced by the tests that use Gnomon from outside. CMakeLists.txt sets their environment.
# shellcheck shell=bash
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Either would send an installation or a search somewhere else.
unset DESTDIR SUNDIALS_ROOT

fail() { echo "FAILED: $*" >&2; exit 1; }
skip() { echo "skipped: $*"; exit 77; }
need() { command -v "$1" >/dev/null || skip "there is no $1"; }

install_to() { cmake --install "$BUILD_DIR" --config "$CONFIG" --prefix "$1"; }

# run_project SOURCE FOLDER CMAKE_OPTION...: configures, builds and tests a user's project.
run_project() {
  cmake -S "$1" -B "$2" -DSUNDIALS_DIR="$SUNDIALS_DIR" "${@:3}"
  cmake --build "$2" --config Debug
  ctest --test-dir "$2" --build-config Debug --output-on-failure --no-tests=error
}

# The same, where any use of a C++ or CUDA compiler fails.
run_c_project() { CXX=false CUDACXX=false run_project "$@"; }

# make_mock_sundials PREFIX: a SUNDIALS with a CUDA vector that can be neither compiled nor run.
make_mock_sundials() {
  local header lib=$1/$LIBDIR package=$1/share/cmake/sundials
  for header in nvector/nvector_cuda.h sundials/sundials_cuda_policies.hpp \
    sunmemory/sunmemory_cuda.h; do
    mkdir -p "$1/$INCLUDEDIR/${header%/*}"
    echo '#error "the decoy header was included"' >"$1/$INCLUDEDIR/$header"
  done

  mkdir -p "$lib" "$package"
  "$CC" -fPIC -c "$here/mock_sundials/decoy.c" -o decoy.o
  "$AR" rcs "$lib/libsundials_nveccuda.a" decoy.o
  "$CC" -shared -Wl,-soname,libsundials_nveccuda.so.7 decoy.o -o "$lib/libsundials_nveccuda.so.7"
  ln -s libsundials_nveccuda.so.7 "$lib/libsundials_nveccuda.so"
  cp "$here/mock_sundials/SUNDIALSConfig.cmake" "$SUNDIALS_DIR/SUNDIALSConfigVersion.cmake" \
    "$package"
}
