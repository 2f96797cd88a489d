#!/usr/bin/env bash
# The example builds against a moved installation, with CMake and with a plain compiler line.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../test/package/common.sh"
need pkg-config

install_to installed
mv installed moved
cp -r "$SOURCE_DIR/fortran/test/outside" "$SOURCE_DIR/fortran/example/logistic.F90" .
cp logistic.F90 outside/
run_c_project outside build -DCMAKE_PREFIX_PATH="$scratch/moved"

export PKG_CONFIG_PATH=$scratch/moved/$LIBDIR/pkgconfig
# shellcheck disable=SC2086 # a list of words
gfortran() { command "$FC" "$@" $LDFLAGS; }
# shellcheck disable=SC2046 # a list of words
gfortran logistic.F90 $(pkg-config --cflags --libs gnomon-fortran) -lsundials_fcvode_mod \
  -Wl,-rpath,"$(pkg-config --variable=runpath gnomon)"
./a.out
