#!/usr/bin/env bash
# An outside project builds against the installed block libraries, shared and static.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

run_c_project "$here/outside_blocks" build -DCMAKE_PREFIX_PATH="$INSTALLED"

# A SUNDIALS that has the MAGMA modules keeps them, unless the program asks for Gnomon's.
mkdir -p theirs/{sundials,sunlinsol,sunmatrix} theirs-too/gnomon
echo '#define SUNDIALS_MAGMA_BACKENDS_CUDA' >theirs/sundials/sundials_config.h
touch theirs/sundials/sundials_memory.h theirs-too/gnomon/blocks.h
for header in sunlinsol/sunlinsol_magmadense.h sunmatrix/sunmatrix_magmadense.h; do
  echo their_module >"theirs/$header"
  preprocess() { "$CC" -E -x c -Itheirs-too -I"$INSTALLED/$INCLUDEDIR" -Itheirs "$@" - <<<"#include <$header>"; }
  [[ $(preprocess) == *their_module* && $(preprocess) != *_MagmaDense* ]] || fail "$header hides SUNDIALS's"
  [[ $(preprocess -DGNOMON_MAGMA_MODULES) == *_MagmaDense* ]] || fail "$header is not Gnomon's on request"
done

# Installing leaves another module's files alone.
for file in "$INCLUDEDIR/sunmatrix/sunmatrix_magmadense.h" "$LIBDIR/libsundials_sunlinsolmagmadense.so"; do
  rm -rf taken
  mkdir -p "taken/${file%/*}"
  echo theirs >"taken/$file"
  install_to taken >log 2>&1 && fail "$file was overwritten"
  grep -F "taken/$file" log
done
install_to again
install_to again
