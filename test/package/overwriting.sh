#!/usr/bin/env bash
# Installing replaces Gnomon's own files, but never another CUDA vector's.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_to own
header=own/$INCLUDEDIR/nvector/nvector_cuda.h
echo '/* an older release */' >>"$header"
touch --date=2000-01-01 "$header"
install_to own
cmp "$header" "$SOURCE_DIR/include/nvector/nvector_cuda.h"

# refused FOLDER FILE COMMAND...: the command fails, names the file and leaves the folder alone.
refused() {
  cp -a "$1" before
  "${@:3}" >log 2>&1 && fail "$2 was overwritten"
  grep -F "$1/$2" log || fail "$2 is not named in: $(<log)"
  diff --recursive --no-dereference before "$1"
  rm -r before
}

make_mock_sundials mock
for file in "$INCLUDEDIR"/{nvector/nvector_cuda.h,sunmemory/sunmemory_cuda.h} \
  "$INCLUDEDIR/sundials/sundials_cuda_policies.hpp" "$LIBDIR"/libsundials_nveccuda.{a,so}; do
  rm -rf single
  mkdir -p "single/${file%/*}"
  cp "mock/$file" "single/$file"
  refused single "$file" install_to single
done

library=$LIBDIR/libsundials_nveccuda.so
refused mock "$library" install_to "$scratch/mock"
mkdir -p "stage$scratch"
mv mock "stage$scratch/staged"
DESTDIR=$scratch/stage refused "stage$scratch/staged" "$library" install_to "$scratch/staged"
