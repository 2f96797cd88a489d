#!/usr/bin/env bash
# Gnomon's headers and library win over those of a SUNDIALS that has its own CUDA vector.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

[[ $SUNDIALS_HAS_CUDA == 0 ]] || skip "the real SUNDIALS has a CUDA vector, so it cannot be mocked"
make_mock_sundials mock
for order in 'Gnomon;SUNDIALS' 'SUNDIALS;Gnomon'; do
  SUNDIALS_PACKAGE=$scratch/mock/$LIBDIR/cmake/sundials run_c_project "$here/beside" "${order%;*}" \
    -Dpackages="$order" -DCMAKE_PREFIX_PATH="$INSTALLED"
done

# SUNDIALS::nveccuda is not taken over.
fails_with 'the decoy header was included' cmake --build Gnomon --target theirs
