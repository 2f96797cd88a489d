set(sources
  allreduce.c collective.c comm_context.c local_ops.c partial_cache.c reductions.c requests.c vector.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gnomon_mpi_sources ${sources} PARENT_SCOPE)

# The main library exports only its public names, so this one has its own copy of the reports.
gnomon_add_objects(gnomon_mpi_objects ${sources} ../../common/report.c)
target_link_libraries(gnomon_mpi_objects PRIVATE MPI::MPI_C)

gnomon_add_library(mpi OUTPUT_NAME gnomon_mpi OBJECTS gnomon_mpi_objects LANGUAGE C
  EXPORTS "Gnomon_*" PUBLIC MPI::MPI_C PACKAGE MPI COMPONENTS C PKG_CONFIG gnomon-mpi.pc.in)
