#!/usr/bin/env bash
# A C project fetches a snapshot of the working tree from a git URL, builds it and solves.
# The project uses -ffast-math, which must not reach Gnomon.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
need git

# The snapshot has a repository of its own, so neither the user's index nor settings take part.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init --quiet --bare gnomon.git
git -C gnomon.git symbolic-ref HEAD refs/heads/main
mkdir -p gnomon.git/info
echo "${BUILD_DIR#"$SOURCE_DIR"}/" >gnomon.git/info/exclude
snapshot() { git -C "$SOURCE_DIR" --git-dir="$scratch/gnomon.git" --work-tree=. "$@"; }
snapshot add --all
snapshot -c user.name=test -c user.email=test@invalid commit --quiet --message=Snapshot

CUDAFLAGS="$quick_kernels --use_fast_math" run_project "$here/fetching" build \
  -Dgnomon_url="file://$scratch/gnomon.git" -DCMAKE_CUDA_ARCHITECTURES=75-virtual -DCMAKE_BUILD_TYPE=Debug

"$NM" "$(find build -name libsundials_nveccuda.so)" >symbols
! grep set_fast_math symbols || fail "loading the library would flush subnormals"

# Without optimisation, inline functions and templates become symbols that could leak.
for suffix in a so; do
  library=$(find build -name "libsundials_nveccuda.$suffix")
  "$here/check_exports.sh" "$NM" "$library" "$here"/exports{,_cxx}.txt
done
