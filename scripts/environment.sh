# Sourced by the other scripts: finds or installs what a build needs, and defines `build`.
# Anything installed goes into .deps/, which can be deleted at any time.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { echo "==> $*"; }
die() { echo "error: $*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }
at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# provide NAME WHAT PACKAGE...: makes sure that $deps/NAME holds these conda-forge packages.
provide() {
  local prefix=$deps/$1 what=$2 client
  shift 2
  [[ -e $prefix/.complete && $(<"$prefix/.complete") == "$*" ]] && return
  for client in micromamba mamba conda ""; do have "$client" && break; done
  [[ $client ]] || die "found no $what, and no micromamba, mamba or conda to install it with." \
    "Install one of those, or see \"Building\" in README.md."
  say "Found no $what. Installing $* from conda-forge into $prefix"
  rm -rf "$prefix"
  "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
    die "$client could not install $*"
  echo "$*" >"$prefix/.complete"
}

find_cmake() {
  if ! have cmake || ! at_least "$(cmake --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)" 3.22 ||
    ! { have make || have ninja; }; then
    provide cmake "CMake 3.22 or later with make or ninja" cmake make
    PATH=$deps/cmake/bin:$PATH
  fi
  have make || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
}

find_compilers() {
  local nvcc
  for nvcc in "${CUDACXX:-}" nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" ""; do
    have "$nvcc" && break
  done
  if [[ $nvcc ]] && have "${CC:-cc}" && have "${CXX:-c++}" &&
    at_least "$("$nvcc" --version | grep -oP 'release \K[0-9.]+')" 12.0; then
    CUDACXX=$(command -v "$nvcc")
  else
    # nvcc accepts only some host compilers, so use the ones that come with it.
    provide cuda "CUDA toolkit 12 or later with C and C++ compilers" cuda-nvcc=13.0 cuda-version=13.0
    local tools
    tools=$deps/cuda/bin/$(uname -m)-conda-linux-gnu
    export CC=$tools-gcc CXX=$tools-g++ CUDAHOSTCXX=$tools-g++
    CUDACXX=$deps/cuda/bin/nvcc
    PATH=$PATH:$deps/cuda/bin
  fi
  export CUDACXX
  say "Using the CUDA compiler $CUDACXX"
}

# Prints the folder of the SUNDIALS package that CMake finds, if any.
locate_sundials() {
  local scratch
  scratch=$(mktemp -d)
  cmake -S "$root/cmake/locate_sundials" -B "$scratch" 2>/dev/null | sed -n 's/^-- SUNDIALS is in //p' || true
  rm -rf "$scratch"
}

find_sundials() {
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-}${CONDA_PREFIX:+:$CONDA_PREFIX}
  sundials_dir=$(locate_sundials)
  if [[ ! $sundials_dir ]]; then
    provide sundials "SUNDIALS 7.9 or later" sundials=7.9.0 libpng zlib
    CMAKE_PREFIX_PATH=$deps/sundials:$CMAKE_PREFIX_PATH
    sundials_dir=$deps/sundials/lib/cmake/sundials
  fi
  say "Using SUNDIALS from $sundials_dir"
}

# build PRESET [TARGET]
build() {
  find_cmake
  find_compilers
  find_sundials
  say "Building${2:+ $2}"
  (
    cd "$root" || exit
    cmake --preset "$1" --log-level=WARNING -DSUNDIALS_DIR="$sundials_dir" >/dev/null
    cmake --build --preset "$1" --parallel "$jobs" ${2:+--target "$2"}
  )
}
