# gnomon_emulated: the library's own sources, kernels included, built by the host compiler against
# the emulator, under sanitizers.
set(GNOMON_TEST_SANITIZERS "address,undefined" CACHE STRING
    "Sanitizers for the emulated tests, as -fsanitize takes them; empty for none")
set(sanitize "")
if(GNOMON_TEST_SANITIZERS)
  # The vptr check needs RTTI, which one suite does without on purpose.
  set(sanitize -fsanitize=${GNOMON_TEST_SANITIZERS} -fno-sanitize=vptr -fno-sanitize-recover=all)
endif()

# The runtime is left uninstrumented, for speed and because it switches stacks.
add_library(gnomon_emulator STATIC
  device.cpp driver.cpp fiber.cpp grid.cpp host_allocations.cpp memory.cpp ranges.cpp streams.cpp)
target_link_options(gnomon_emulator INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=posix_memalign,--wrap=_Znwm
  LINKER:--wrap=dlopen,--wrap=dlsym)
gnomon_set_compiler_options(gnomon_emulator)
target_include_directories(gnomon_emulator SYSTEM BEFORE INTERFACE include)
target_include_directories(gnomon_emulator BEFORE PRIVATE include)
target_link_libraries(gnomon_emulator PRIVATE ${gnomon_sundials_core} Threads::Threads)

# Has the host compiler take these .cu files as C++. ThreadSanitizer cannot follow their fibers.
function(gnomon_emulate_kernels)
  set(kernels ${ARGN})
  list(FILTER kernels INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${kernels} PROPERTIES
    LANGUAGE CXX COMPILE_OPTIONS "-Wno-unknown-pragmas;-fno-sanitize=thread")
endfunction()

set(sources ${gnomon_sources} ${gnomon_blocks_sources} ${gnomon_compat_sources})
add_library(gnomon_emulated STATIC ${sources})
gnomon_emulate_kernels(${sources})
gnomon_set_library_options(gnomon_emulated)
target_include_directories(gnomon_emulated INTERFACE ${gnomon_include_dirs})
target_compile_definitions(gnomon_emulated INTERFACE GNOMON_EMULATED)
target_compile_definitions(gnomon_emulated
  PUBLIC GNOMON_MAGMA_MODULES GNOMON_SPARSE_MODULES PRIVATE GN_NVTX)
# A sanitizer's report needs only line numbers, and tracking variables can double the compile time.
target_compile_options(gnomon_emulated PUBLIC -O1 $<IF:$<CONFIG:Debug>,-g,-g1> ${sanitize})
target_link_options(gnomon_emulated PUBLIC ${sanitize})
target_link_libraries(gnomon_emulated PUBLIC gnomon_emulator ${gnomon_sundials_core})

if(gnomon_has_mpi)
  add_library(gnomon_emulated_mpi STATIC ${gnomon_mpi_sources})
  gnomon_set_library_options(gnomon_emulated_mpi)
  target_link_libraries(gnomon_emulated_mpi PUBLIC gnomon_emulated MPI::MPI_C)
endif()
