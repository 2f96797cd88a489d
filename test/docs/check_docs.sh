#!/usr/bin/env bash
# check_docs.sh ROOT: the manual's code is code that the tests compile, its links lead somewhere, and
# the reference has the whole name of every exported function.
set -euo pipefail
CDPATH='' cd "$1"
pages=(README.md docs/*.md examples/README.md)
status=0
complain() { echo "$*"; status=1; }

# All on one line, with single spaces.
flatten() { tr -s ' \n' '  ' | sed 's/^ //; s/ $//'; }
compiled=$(find examples fortran test -type f \( -name '*.c' -o -name '*.cu' -o -name '*.F90' \
  -o -name CMakeLists.txt \) -exec cat {} + | flatten)

blocks=0
for page in "${pages[@]}"; do
  while IFS= read -r -d '' block; do
    blocks=$((blocks + 1))
    [[ $compiled == *"$(flatten <<<"$block")"* ]] || complain "$page: no test compiles this:$block"
  done < <(awk '/^```/ { if (inside) printf "%c", 0; inside = /^```(c|cpp|cuda|cmake|fortran)$/; next }
                inside { printf "\n%s", $0 }' "$page")

  while read -r link; do
    target=$(dirname "$page")/${link%%#*}
    [[ $link != \#* ]] || target=$page
    if [[ ! -e $target ]]; then
      complain "$page: there is no $link"
    elif [[ $link == *\#* ]]; then
      headings=$(sed -nE 's/^#+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-')
      grep -qxF "${link#*#}" <<<"$headings" || complain "$page: there is no heading for $link"
    fi
  done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
done
((blocks > 0)) || complain "found no code in the manual"

while read -r name; do
  grep -qF "\`$name\`" docs/api.md || complain "docs/api.md lacks $name"
done < <(cat test/package/exports.txt test/package/exports_{blocks,mpi,sun*}.txt)
exit "$status"
