#!/usr/bin/env bash
# overlay.sh plain|cuda: builds that know one SUNDIALS prefix work with the overlay of a moved
# installation, over a SUNDIALS without or with CUDA modules of its own.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cp -a "$INSTALLED" moved
options=()
if [[ $1 == cuda ]]; then
  [[ $SUNDIALS_HAS_CUDA == 0 ]] || skip "the real SUNDIALS has a CUDA vector, so it cannot be mocked"
  make_mock_sundials moved_sundials
  options=(--sundials moved_sundials)
fi
list_inputs() { find moved* -printf '%p %T@ %s\n' | sort; }
before=$(list_inputs)
"moved/$BINDIR/gnomon-overlay" "${options[@]}" overlay
[[ $(list_inputs) == "$before" ]] || fail "the overlay changed Gnomon or SUNDIALS"
overlay=$scratch/overlay

# loads_gnomon PROGRAM...
loads_gnomon() {
  local program
  for program; do
    [[ $(ldd "$program") != *@(nveccuda|fused_cuda).so.7* ]] || fail "$program loads a decoy"
    [[ $(ldd "$program") != *"$INSTALLED"* ]] || fail "$program loads Gnomon from its old place"
  done
}

# CMake, with components and without.
for components in "cvode;nveccuda;cvode_fused_cuda" ""; do
  SUNDIALS_PACKAGE=$overlay/lib/cmake/sundials run_c_project "$here/overlay_client" build \
    -Dcomponents="$components"
done
mapfile -t programs < <(find build -type f \( -name 'vector*' -o -name 'fused*' \) -executable)
((${#programs[@]} == 6)) || fail "the programs were not found"
loads_gnomon "${programs[@]}"
fails_with 'not found: nvecabsent' cmake build -Dcomponents="nveccuda;nvecabsent"

# A project that does know Gnomon may have the overlay on its path too.
SUNDIALS_PACKAGE=$overlay/lib/cmake/sundials run_c_project "$here/outside" aware \
  -DCMAKE_PREFIX_PATH="$scratch/moved"

# A makefile with one folder. CUDA and MPI are its own business.
sources=("$here/outside/main.c" "$here/overlay_client/macro.c")
libraries=(-lsundials_cvode -lsundials_cvode_fused_cuda -lsundials_nveccuda "-l$SUNDIALS_CORE" -lm)
if [[ $HAS_SPARSE == 1 ]]; then
  sources+=("$here/overlay_client/sparse.c")
  libraries+=(-lsundials_sunlinsolcusolversp -lsundials_sunmatrixcusparse)
fi
# shellcheck disable=SC2086 # lists of words
"$CC" -I"$overlay/include" -isystem "$CUDA_INCLUDE" $MPI_CFLAGS "${sources[@]}" -o solve \
  -L"$overlay/lib" "${libraries[@]}" -Wl,-rpath,"$overlay/lib" $MPI_LIBS $LDFLAGS
./solve
loads_gnomon solve
[[ $1 == cuda ]] || ! ldd "$overlay"/lib/libsundials_*.so | grep 'not found' ||
  fail "a library cannot find the ones beside it"

# A makefile that names MAGMA's library, and calls only the SUNDIALS modules in front of it.
[[ ! -e $overlay/lib/libmagma.a ]] || fail "there is a libmagma, which would hide the real one"
"moved/$BINDIR/gnomon-overlay" "${options[@]}" --empty-magma overlay
# shellcheck disable=SC2086 # lists of words
"$CC" -I"$overlay/include" -isystem "$CUDA_INCLUDE" $MPI_CFLAGS "$here/outside_blocks/main.c" -o magma \
  -L"$overlay/lib" -lsundials_sun{linsol,matrix}magmadense -lmagma "${libraries[@]}" \
  -Wl,-rpath,"$overlay/lib" $MPI_LIBS $LDFLAGS
./magma

# GNOMON_GMRES reaches a program that is not edited, in C and in C++, however it links Gnomon.
unset GNOMON_GMRES
# shellcheck disable=SC2086 # lists of words
"$CXX" -Wall -Wextra -Werror -I"$overlay/include" -isystem "$CUDA_INCLUDE" $MPI_CFLAGS -DOMPI_SKIP_MPICXX \
  -x c++ "$here/overlay_client/gmres.c" -o gmres -L"$overlay/lib" "${libraries[@]}" \
  -Wl,-rpath,"$overlay/lib" $MPI_LIBS $LDFLAGS
mapfile -t programs < <(find build -type f -name 'gmres*' -executable)
((${#programs[@]} == 3)) || fail "the GMRES programs were not found"
for program in ./gmres "${programs[@]}"; do
  [[ $("$program") == "SUNDIALS's solve" ]] || fail "$program changed without GNOMON_GMRES"
  [[ $(GNOMON_GMRES=low-sync "$program") == "another solve" ]] || fail "$program ignores GNOMON_GMRES"
  GNOMON_GMRES=fast fails_with 'GNOMON_GMRES is "fast", but must be' "$program"
done
GNOMON_GMRES=low-sync ./solve

# A program with neither Gnomon nor CUDA builds as before.
# shellcheck disable=SC2086 # lists of words
"$CC" -std=c99 -pedantic -Wall -Wextra -Werror -DSERIAL -I"$overlay/include" $MPI_CFLAGS \
  "$here/overlay_client/gmres.c" -o serial -L"$overlay/lib" -lsundials_{cvode,nvecserial} \
  "-l$SUNDIALS_CORE" -Wl,-rpath,"$overlay/lib" $MPI_LIBS $LDFLAGS
[[ $(GNOMON_GMRES=low-sync ./serial) == "SUNDIALS's solve" ]] || fail "the serial program changed"

# A finder that reads the release from the header's text.
grep -E '^#define SUNDIALS_VERSION_MAJOR [0-9]+' "$overlay/include/sundials/sundials_config.h"

# A second run keeps the user's files, and no run replaces one.
echo mine >"$overlay/lib/notes"
"moved/$BINDIR/gnomon-overlay" "${options[@]}" overlay
[[ $(<"$overlay/lib/notes") == mine ]] || fail "a file of the user's is gone"
[[ ! -e $overlay/lib/libmagma.a ]] || fail "the empty libmagma stays without its option"
fails_with 'is not from an earlier overlay' "moved/$BINDIR/gnomon-overlay" "${options[@]}" moved
[[ $(list_inputs) == "$before" ]] || fail "a refused run changed something"
fails_with 'there is no SUNDIALS in nowhere' "moved/$BINDIR/gnomon-overlay" --sundials nowhere other
fails_with 'is an overlay itself' "moved/$BINDIR/gnomon-overlay" --sundials overlay other
