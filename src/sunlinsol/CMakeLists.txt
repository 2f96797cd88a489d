# The block-diagonal matrices and their solvers are one library.
set(sources
  ../sunmatrix/call.c
  ../sunmatrix/dense/host.c
  ../sunmatrix/dense/kernels.cu
  ../sunmatrix/dense/life_cycle.c
  ../sunmatrix/dense/module.c
  ../sunmatrix/dense/operations.c
  ../sunmatrix/dense/transfer.c
  ../sunmatrix/each_block.c
  ../sunmatrix/failed_clone.c
  ../sunmatrix/jacobian/attach.c
  ../sunmatrix/jacobian/entry_points.c
  ../sunmatrix/jacobian/fill.c
  ../sunmatrix/jacobian/host.c
  ../sunmatrix/jacobian/kernels.cu
  ../sunmatrix/jacobian/stages.c
  ../sunmatrix/matrix.c
  ../sunmatrix/ranks.c
  ../sunmatrix/sparse/host.c
  ../sunmatrix/sparse/kernels.cu
  ../sunmatrix/sparse/life_cycle.c
  ../sunmatrix/sparse/module.c
  ../sunmatrix/sparse/operations.c
  ../sunmatrix/sparse/pattern.c
  ../sunmatrix/sparse/transfer.c
  lu/device_factor.c
  lu/factor.cu
  lu/factor_large.cu
  lu/host_factor.c
  lu/host_solve.c
  lu/life_cycle.c
  lu/module.c
  lu/operations.c
  lu/solve.cu
  preconditioned/solver.c
  sparse_lu/module.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
list(TRANSFORM sources REPLACE "sunlinsol/\\.\\./" "")
set(gnomon_blocks_sources ${sources} PARENT_SCOPE)

gnomon_add_objects(gnomon_blocks_objects ${sources} ../common/report.c)
gnomon_add_library(blocks OUTPUT_NAME gnomon_blocks OBJECTS gnomon_blocks_objects LANGUAGE CXX
  EXPORTS "Gnomon_*" "gnomon_internal_*" PRIVATE ${gnomon_system_libraries}
  PKG_CONFIG gnomon-blocks.pc.in)
