# Sourced by the other scripts: finds or installs what a build needs, and defines `build`.
# Packages from conda-forge go into .deps/, which can be deleted at any time.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { echo "==> $*"; }
die() { echo "error: $*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }
at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# ---- Installing

conda_client=$(command -v micromamba mamba conda | head -n 1 || true)

# conda_install NAME PACKAGE...: makes sure that $deps/NAME holds these conda-forge packages.
conda_install() {
  local prefix=$deps/$1
  shift
  [[ -e $prefix/.complete && $(<"$prefix/.complete") == "$*" ]] && return
  [[ $conda_client ]] || die "installing $* needs micromamba, mamba or conda"
  say "Installing $* from conda-forge into $prefix"
  rm -rf "$prefix"
  "$conda_client" create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "$@" || die "$conda_client could not install $*"
  echo "$*" >"$prefix/.complete"
}

# apt_install PACKAGE...: makes sure that the system has these Debian or Ubuntu packages.
apt_install() {
  local package missing=() as_root=()
  have apt-get || die "there is no micromamba, mamba, conda or apt-get to install $* with." \
    "See docs/installing.md."
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "Installing ${missing[*]} for the whole system, with ${as_root[*]:+sudo }apt-get"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    "${missing[@]}" >/dev/null || die "apt-get could not install ${missing[*]}"
}

# use_conda_cuda VERSION. nvcc accepts only some host compilers, so it comes with its own.
use_conda_cuda() {
  local bin=$deps/cuda-$1/bin tools
  conda_install "cuda-$1" "cuda-nvcc=$1" "cuda-version=$1"
  tools=$bin/$(uname -m)-conda-linux-gnu
  export CC=$tools-gcc CXX=$tools-g++ CUDAHOSTCXX=$tools-g++ CUDACXX=$bin/nvcc
  # For their own OpenMP and C++ libraries, as activating the environment would.
  export LDFLAGS="-Wl,-rpath,$deps/cuda-$1/lib -Wl,-rpath-link,$deps/cuda-$1/lib ${LDFLAGS:-}"
  PATH=$PATH:$bin
}

# use_conda_sundials VERSION. libpng is for the example's picture.
use_conda_sundials() {
  conda_install "sundials-$1" "sundials=$1" libpng zlib
  export CMAKE_PREFIX_PATH=$deps/sundials-$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

# ---- Finding

has_cmake() {
  have cmake && at_least "$(cmake --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)" 3.22 &&
    { have make || have ninja; }
}

has_compilers() {
  local nvcc
  nvcc=$(command -v "${CUDACXX:-nvcc}" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" | head -n 1)
  [[ $nvcc ]] && have "${CC:-cc}" && have "${CXX:-c++}" &&
    at_least "$("$nvcc" --version | grep -oP 'release \K[0-9.]+')" 12.0 && export CUDACXX=$nvcc
}

# Sets sundials_dir to the package that CMake finds.
has_sundials() {
  local scratch
  scratch=$(mktemp -d)
  sundials_dir=$(cmake -S "$root/cmake/locate_sundials" -B "$scratch" 2>/dev/null |
    sed -n 's/^-- SUNDIALS is in //p')
  rm -rf "$scratch"
  [[ $sundials_dir ]]
}

use_conda_cmake() {
  conda_install cmake cmake make
  PATH=$deps/cmake/bin:$PATH
}

# need WHAT TEST CONDA_COMMAND APT_PACKAGES
need() {
  "$2" && return
  say "This system has no $1"
  # shellcheck disable=SC2086 # lists of words
  if [[ $conda_client ]]; then $3; else apt_install $4; fi
  "$2" || die "there is still no $1. Install it, or micromamba for this script to use."
}

# build PRESET [TARGET [FOLDER]]: the folder is by default the preset's own.
build() {
  local build_dir=${3:-}
  need "CMake 3.22 or later" has_cmake use_conda_cmake "cmake make"
  have make || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  need "CUDA toolkit 12 or later with C and C++ compilers" has_compilers "use_conda_cuda 13.0" \
    "g++ nvidia-cuda-toolkit"
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-}${CONDA_PREFIX:+:$CONDA_PREFIX}
  need "SUNDIALS 6.4 or later" has_sundials "use_conda_sundials 7.9.0" "libsundials-dev libpng-dev"

  say "Building${2:+ $2} with $CUDACXX and the SUNDIALS of $sundials_dir"
  local which=(--preset "$1")
  [[ $build_dir ]] && which=("$build_dir")
  (
    cd "$root" &&
      cmake --preset "$1" ${build_dir:+-B "$build_dir"} -DSUNDIALS_DIR="$sundials_dir" >/dev/null &&
      cmake --build "${which[@]}" --parallel "$jobs" ${2:+--target "$2"}
  )
}
