#!/usr/bin/env bash
# check_docs.sh ROOT: the manual's links lead somewhere, the pages that the code cites exist, and the
# reference has the whole name of every exported function.
set -euo pipefail
CDPATH='' cd "$1"
status=0
complain() { echo "$*"; status=1; }

for page in README.md docs/*.md examples/README.md; do
  while read -r link; do
    target=$(dirname "$page")/${link%%#*}
    [[ $link != \#* ]] || target=$page
    if [[ ! -e $target ]]; then
      complain "$page: there is no $link"
    elif [[ $link == *\#* ]]; then
      headings=$(sed -nE 's/^#+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-')
      grep -qxF "${link#*#}" <<<"$headings" || complain "$page: there is no heading for $link"
    fi
  done < <(grep -oP '(\]\(|<img src=")\K(?!https?:)[^)"]+' "$page")
done

while IFS=: read -r file page; do
  [[ -f $page ]] || complain "$file: there is no $page"
done < <(grep -rIoE 'docs/[a-z-]+\.md' benchmarks cmake examples fortran include scripts src test)

while read -r name; do
  grep -qF "\`$name\`" docs/api.md || complain "docs/api.md lacks $name"
done < <(cat test/package/exports.txt test/package/exports_{blocks,mpi,sun*}.txt)
exit "$status"
