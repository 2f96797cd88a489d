#!/usr/bin/env bash
# sundials_8.sh SOURCE...: the sources compile without the operations that SUNDIALS 8 is announced
# to drop, and a program finds the vector's own functions in the header that is announced for them.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
grep -qF 'SUNDIALS_VERSION "7.9.' "$SUNDIALS_INCLUDE/sundials/sundials_config.h" ||
  skip "SUNDIALS 8 is imitated by editing the headers of SUNDIALS 7.9"

copy_sundials next
headers=next/$INCLUDEDIR
sed -Ei 's/(VERSION_MAJOR) .*/\1 8/; s/(VERSION_MINOR) .*/\1 0/' "$headers/sundials/sundials_config.h"
sed -Ei 's/\(\*(nv)?space\)/(*dropped)/' "$headers"/sundials/sundials_{nvector,matrix,linearsolver}.h
mkdir "$headers/gnomon"
touch "$headers/gnomon/sundials_check.h"

compile() {
  # shellcheck disable=SC2086 # a list of words
  "$CC" -fsyntax-only -Werror=implicit-function-declaration -I"$SOURCE_DIR/include" \
    -I"$SOURCE_DIR/src" -I"$headers" -isystem "$CUDA_INCLUDE" $MPI_CFLAGS -x c "$@"
}
fails_with nvspace compile - <<<'#include <nvector/nvector_cuda.h>
void f(N_Vector v) { v->ops->nvspace = 0; }'
compile -DGNOMON_MAGMA_MODULES -DGNOMON_SPARSE_MODULES "$@"
compile - <<<'#include <nvector/nvector_cuda_deprecated.h>
void f(N_Vector v) { N_VConst_Cuda(1, v); }'
