# The block-diagonal matrix and its solver are one library.
set(sources
  ../sunmatrix/checks.c
  ../sunmatrix/each_block.c
  ../sunmatrix/host.c
  ../sunmatrix/jacobian.c
  ../sunmatrix/kernels.cu
  ../sunmatrix/life_cycle.c
  ../sunmatrix/operations.c
  ../sunmatrix/sparse.c
  ../sunmatrix/sparse_pattern.c
  ../sunmatrix/transfer.c
  device_factor.c
  factor.cu
  host_factor.c
  host_solve.c
  life_cycle.c
  operations.c
  solve.cu)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
list(TRANSFORM sources REPLACE "sunlinsol/\\.\\./" "")
set(gnomon_blocks_sources ${sources} PARENT_SCOPE)

gnomon_add_objects(gnomon_blocks_objects ${sources} ../common/report.c)
gnomon_add_library(blocks OUTPUT_NAME gnomon_blocks OBJECTS gnomon_blocks_objects LANGUAGE CXX
  EXPORTS "Gnomon_*" "gnomon_internal_*" PRIVATE ${gnomon_system_libraries}
  PKG_CONFIG gnomon-blocks.pc.in)
