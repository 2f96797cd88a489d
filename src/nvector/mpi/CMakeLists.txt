set(sources
  allreduce.c collective.c comm_context.c local_ops.c partial_cache.c reductions.c requests.c vector.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gnomon_mpi_sources ${sources} PARENT_SCOPE)

# The main library exports only its public names, so this one has its own copy of the reports.
add_library(gnomon_mpi_objects OBJECT ${sources} ../../common/report.c)
gnomon_set_library_options(gnomon_mpi_objects)
target_link_libraries(gnomon_mpi_objects PRIVATE CUDA::cudart MPI::MPI_C)
set_target_properties(gnomon_mpi_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

gnomon_add_library(mpi OUTPUT_NAME gnomon_mpi OBJECTS gnomon_mpi_objects LANGUAGE C
  EXPORTS "Gnomon_*" PUBLIC MPI::MPI_C PACKAGE MPI COMPONENTS C PKG_CONFIG gnomon-mpi.pc.in)
