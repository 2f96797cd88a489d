#!/usr/bin/env bash
# Gnomon's headers and library win over those of a SUNDIALS that has its own CUDA vector.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

[[ $SUNDIALS_HAS_CUDA == 0 ]] || skip "the real SUNDIALS has a CUDA vector, so it cannot be mocked"
make_mock_sundials mock
for order in 'Gnomon;SUNDIALS' 'SUNDIALS;Gnomon'; do
  run_c_project "$here/beside" "${order%;*}" -Dpackages="$order" \
    -DCMAKE_PREFIX_PATH="$INSTALLED" -DSUNDIALS_DIR="$scratch/mock/share/cmake/sundials"
done

cmake --build Gnomon --target theirs >log 2>&1 && fail "SUNDIALS::nveccuda was taken over"
grep 'the decoy header was included' log
