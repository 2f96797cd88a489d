#!/usr/bin/env bash
# A C project solves with the CPack archive, unpacked at another path.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# For Makefiles, CPack would first build everything, under the feet of other tests.
cpack --config "$BUILD_DIR/CPackConfig.cmake" -C "$CONFIG" -B "$scratch/packed" \
  -D CPACK_CMAKE_GENERATOR=Ninja
[[ $(echo packed/*.tar.gz) =~ -sundials[0-9]+\.[0-9]+-int(32|64)-(double|single)-cuda ]] ||
  fail "the name does not say which SUNDIALS it is for"
tar --extract --file packed/gnomon-*.tar.gz
rm -r packed
mv gnomon-* "moved here"

if grep -rIlF -e "$BUILD_DIR/" -e "$SOURCE_DIR/include" -e "$scratch" "moved here"; then
  fail "these files name a folder that the archive came from"
fi
run_c_project "$here/outside" build -DCMAKE_PREFIX_PATH="$scratch/moved here"
find build -name solve -type f -exec ldd {} + | grep -F "$scratch/moved here/" ||
  fail "another library was loaded"

# Every page that a header cites is there, and so are the picture and every page that a page links to.
manual="moved here/$DOCDIR"
[[ -f $manual/docs/demo.png ]] || fail "the picture is missing"
cited=$(grep -rhoE '[a-z/-]+\.md' "moved here/$INCLUDEDIR") || fail "no header cites a page"
for page in $cited; do [[ -f $manual/$page ]] || fail "a header cites $page, which is missing"; done
linked=$(grep -hoP '\]\(\K[a-z-]+\.md' "$manual"/docs/*.md)
for page in $linked; do [[ -f $manual/docs/$page ]] || fail "a page links to $page, which is missing"; done
