#!/usr/bin/env bash
# Each pkg-config file keeps a folder with a space in one word, whoever's folder it is, and the
# manual's compiler lines solve with an installation that has been moved to one.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# The older pkg-config of freedesktop.org does not escape the folder in which it finds a file.
need pkgconf
pkg-config() { pkgconf "$@"; }

spaced="$scratch/with space"
mkdir -p "$spaced"/{{gnomon,sundials,cuda,mpi}" "{include,lib},"fortran modules"}
mkdir -p "$spaced/gnomon include/gnomon"/{first,fortran}
touch "$spaced/mpi lib/libmpi.so"

cmake -S "$here/spaces" -B build -Dspaced="$spaced"
export PKG_CONFIG_PATH=$scratch/build/pkgconfig
for package in gnomon{,-blocks,-fortran,-mpi}; do
  words=()
  eval "words=($(pkg-config --static --cflags --libs "$package"))"
  for word in "${words[@]}"; do
    [[ $word == -[Dl]* || ${word#-[IL]} == "$spaced"/* && -e ${word#-[IL]} ]] ||
      fail "$package gives the word '$word'"
  done
  [[ ${words[*]} == *"gnomon lib"*"sundials lib"*"cuda lib"*libmpi.so* ]] || fail "$package lacks a folder"
done

eval "words=($(pkg-config --variable=runpath gnomon))"
[[ ${words[0]} == "$spaced/gnomon lib:$spaced/sundials lib:$spaced/cuda lib" ]] ||
  fail "the run path starts with the word '${words[0]}'"

cp -a "$INSTALLED" "moved here"
cp "$here/outside/main.c" .
export PKG_CONFIG_PATH="$scratch/moved here/$LIBDIR/pkgconfig"
# shellcheck disable=SC2086 # a list of words
cc() { command "$CC" "$@" $LDFLAGS; }
for libs in "$(pkg-config --libs gnomon)" \
  "$(pkg-config --static --libs gnomon | sed 's/-lsundials_nveccuda/-l:libsundials_nveccuda.a/')"; do
  eval "cc main.c -o solve -lsundials_cvode $(pkg-config --cflags gnomon) $libs \
    -Wl,-rpath,$(pkg-config --variable=runpath gnomon)"
  ./solve
done
