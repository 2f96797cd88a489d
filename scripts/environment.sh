# Sourced by the other scripts: finds or installs what a build needs, and defines `build`.
# Packages from conda-forge go into .deps/, which can be deleted at any time.
# shellcheck shell=bash

unset CDPATH # with it, cd may choose another folder, and prints its choice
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
  local package answer="" missing=() as_root=()
  have apt-get || die "there is no micromamba, mamba, conda or apt-get to install $* with." \
    "See docs/installing.md."
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  if [[ ${as_root[*]} && -t 0 ]]; then
    read -r -p "Install ${missing[*]} for the whole system, with sudo apt-get? [y/N] " answer || true
    [[ $answer == [yY]* ]] || die "Nothing was installed. docs/installing.md says what a build needs."
  fi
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

# Sets sundials_dir to the package that CMake finds. One that the user has named is never replaced.
has_sundials() {
  local scratch output
  scratch=$(mktemp -d)
  output=$(cmake -S "$root/cmake/locate_sundials" -B "$scratch" 2>&1) || true
  rm -rf "$scratch"
  sundials_dir=$(sed -n 's/^-- Gnomon uses .* precision, from //p' <<<"$output")
  sundials_kind=$(sed -n 's/^-- Gnomon uses \(.* precision\), from .*/\1/p' <<<"$output")
  [[ $sundials_dir || -z ${SUNDIALS_ROOT:-}${SUNDIALS_DIR:-} ]] || die "$(grep -v '^-- ' <<<"$output")"
  [[ $sundials_dir ]]
}

# Prints, as CMake takes them, the toolkit's best architecture for each card that is present. With
# no card it prints one, the first with all the instructions that the kernels use.
local_architectures() {
  local cards card candidate best chosen=()
  cards=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    sed -nE 's/^([0-9]+)\.([0-9])$/\1\2/p' || true)
  for card in ${cards:-80}; do
    best=0
    for candidate in $("$CUDACXX" --list-gpu-arch | grep -oE '[0-9]+'); do
      if ((best < candidate && candidate <= card)); then best=$candidate; fi
    done
    ((best > 0)) || die "$CUDACXX cannot compile for a card of architecture $card; use an older toolkit"
    chosen+=("$best")
  done
  printf '%s\n' "${chosen[@]}" | sort --numeric-sort --unique | paste --serial --delimiters=';'
}

use_conda_cmake() {
  conda_install cmake cmake make
  PATH=$deps/cmake/bin:$PATH
}

# need WHAT TEST CONDA_NAME CONDA_COMMAND APT_PACKAGES
need() {
  "$2" && return
  # shellcheck disable=SC2086 # lists of words
  if [[ -e $deps/$3/.complete ]]; then
    $4
  else
    say "This system has no $1"
    if [[ $conda_client ]]; then $4; else apt_install $5; fi
  fi
  "$2" || die "there is still no $1. Install it, or micromamba for this script to use."
}

# build PRESET [TARGET [FOLDER]]: the folder is by default the preset's own. Unless CUDAARCHS names
# architectures, the default preset is built for this machine's cards, and the others for all cards.
build() {
  local build_dir=${3:-} architectures=${CUDAARCHS:-}
  need "CMake 3.22 or later" has_cmake cmake use_conda_cmake "cmake make"
  have make || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  need "CUDA toolkit 12 or later with C and C++ compilers" has_compilers cuda-13.0 \
    "use_conda_cuda 13.0" "g++ nvidia-cuda-toolkit"
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-}${CONDA_PREFIX:+:$CONDA_PREFIX}
  need "SUNDIALS 6.4 or later" has_sundials sundials-7.9.0 "use_conda_sundials 7.9.0" \
    "libsundials-dev libpng-dev"
  [[ $architectures || $1 != default ]] || architectures=$(local_architectures)

  say "Building${2:+ $2}${architectures:+ for architecture $architectures} with $CUDACXX"
  say "Using $sundials_kind, from $sundials_dir"
  local which=(--preset "$1")
  [[ $build_dir ]] && which=("$build_dir")
  (
    cd "$root" &&
      cmake --preset "$1" ${build_dir:+-B "$build_dir"} -DSUNDIALS_DIR="$sundials_dir" \
        ${architectures:+-DCMAKE_CUDA_ARCHITECTURES="$architectures"} >/dev/null &&
      cmake --build "${which[@]}" --parallel "$jobs" ${2:+--target "$2"}
  )
}
