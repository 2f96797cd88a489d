#!/usr/bin/env bash
# gnomon-overlay renews the files that it made, also in an overlay from release 0.1, and never
# removes or replaces any other.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cp -a "$INSTALLED" first
cp -a "$INSTALLED" second
touch "first/$INCLUDEDIR"/gnomon/{dropped,replaced}.h
copy_sundials sundials
"first/$BINDIR/gnomon-overlay" --sundials sundials original
library=lib/libsundials_nveccuda.so
config=include/sundials/sundials_config.h
package=lib/cmake/sundials/SUNDIALSConfig.cmake
replaced=("$library" "$config" include/{cvode/cvode.h,gnomon/export.h} lib/libsundials_cvode_fused_cuda.a)

# Each of these starts again from an overlay of the first Gnomon.
current_overlay() {
  rm -rf overlay
  cp -a original overlay
}
# Release 0.1 made the same files but for one, and listed only their paths.
overlay_from_0_1() {
  current_overlay
  ln -sf "$(realpath sundials)/include/sunlinsol/sunlinsol_spgmr.h" overlay/include/sunlinsol
  find overlay ! -type d ! -name .gnomon-overlay -printf '%P\n' | sort >overlay/.gnomon-overlay
}

refresh() { "second/$BINDIR/gnomon-overlay" overlay; }
list_overlay() { find overlay -printf '%p %i %T@ %s %l\n' | sort; }

# refuses GNOMON PATH...: the command of that installation names each path, and changes nothing.
refuses() {
  local before path
  before=$(list_overlay)
  fails_with 'nothing was changed' "$1/$BINDIR/gnomon-overlay" --sundials sundials overlay
  for path in "${@:2}"; do grep -F "overlay/$path exists" log || fail "$path is not named"; done
  [[ $(list_overlay) == "$before" ]] || fail "a refused run changed something"
}

for make_overlay in current_overlay overlay_from_0_1; do
  echo "$make_overlay: it follows Gnomon and SUNDIALS, even if its links lead nowhere"
  $make_overlay
  rm overlay/include/gnomon/replaced.h overlay/$library
  echo mine >overlay/include/gnomon/replaced.h
  mkdir gone
  mv first sundials gone
  refresh
  mv gone/* .
  rmdir gone
  [[ overlay/$library -ef second/$LIBDIR/${library#lib/} ]] || fail "the library was not renewed"
  [[ -z $(find overlay -lname "$(realpath first)/*" -o -lname "$(realpath sundials)/*") ]] || fail "old links remain"
  refresh
  grep -x mine overlay/include/gnomon/replaced.h || fail "a file that it no longer needs is gone"

  echo "$make_overlay: a file, a link or a folder has replaced one of its own"
  $make_overlay
  for path in "${replaced[@]}"; do rm "overlay/$path" && echo mine >"overlay/$path"; done
  refuses second "${replaced[@]}"
  for path in "${replaced[@]}"; do ln -sf "$scratch/mine/${path#*/}" "overlay/$path"; done
  refuses second "${replaced[@]}"
  for path in "${replaced[@]}"; do rm "overlay/$path" && mkdir "overlay/$path"; done
  refuses second "${replaced[@]}"

  echo "$make_overlay: a file that it wrote has been edited"
  $make_overlay
  echo '#define SUNDIALS_MINE 1' >>overlay/$config
  echo 'set(mine ON)' >>overlay/$package
  refuses second $config $package

  echo "$make_overlay: Gnomon has been installed over it"
  $make_overlay
  install_to overlay >/dev/null
  [[ $LIBDIR != lib ]] || refuses second $library
  # CMake keeps a link to a file of the same age, which must not become a link to itself.
  [[ $INCLUDEDIR != include ]] || refuses overlay include/gnomon/gnomon.h
done

echo "A file where it needs a folder stops it before it removes anything"
current_overlay
rm -r overlay/include/cvode
touch overlay/include/cvode
fails_with 'include/cvode' refresh
[[ -e overlay/$library ]] || fail "a failed run removed a link"

echo "CDPATH does not choose the folder"
rm -r overlay
mkdir -p elsewhere/overlay
CDPATH=$scratch/elsewhere refresh
[[ -e overlay/$library && -z $(ls -A elsewhere/overlay) ]] || fail "it wrote into another folder"
