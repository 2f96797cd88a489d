#!/usr/bin/env bash
# In a parent project with no build type, Gnomon's code is optimised and the parent's is not. A
# build type or an optimisation level that the parent does choose holds for Gnomon too.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
[[ $CMAKE_GENERATOR != *Multi-Config ]] || skip "this generator always has a build type"
unset CMAKE_BUILD_TYPE CFLAGS CXXFLAGS CUDAFLAGS FFLAGS

# levels: for each file that is compiled, the last -O option and the file's path.
levels() {
  awk '/"command":/ { level = "none"; for (i = 1; i <= NF; i++) if ($i ~ /^-O/) level = $i }
       /"file":/ { sub(/.*"file": "/, ""); sub(/",?$/, ""); print level, $0 }' build/compile_commands.json
}

# expect GNOMON_LEVEL PARENT_LEVEL CMAKE_OPTION...
expect() {
  cmake -S "$here/parent" -B build -DSUNDIALS_DIR="$SUNDIALS_DIR" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CUDA_ARCHITECTURES=75-virtual -DGNOMON_BUILD_MPI=OFF "${@:3}"
  local own parents
  own=$(levels | grep -vF "$here/" | cut -d ' ' -f 1 | sort -u)
  parents=$(levels | grep -F "$here/" | cut -d ' ' -f 1 | sort -u)
  [[ $own == "$1" && $parents == "$2" ]] ||
    fail "with '${*:3}', Gnomon has $own and its parent has $parents, not $1 and $2"
}

expect -O3 none
grep -x 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "the parent's build type has changed"
expect none none -DCMAKE_BUILD_TYPE=Debug
expect -O0 -O0 -DCMAKE_BUILD_TYPE= -DCMAKE_{C,CXX,CUDA,Fortran}_FLAGS=-O0
