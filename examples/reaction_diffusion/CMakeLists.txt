# A library of its own, so that libpng's include folder, which may hold another SUNDIALS, reaches
# nothing else.
add_library(reaction_diffusion_picture STATIC picture.c)
gnomon_set_compiler_options(reaction_diffusion_picture)
target_link_libraries(reaction_diffusion_picture PRIVATE ${gnomon_sundials_core})
find_package(PNG QUIET)
if(PNG_FOUND)
  target_compile_definitions(reaction_diffusion_picture PRIVATE HAVE_LIBPNG)
  target_link_libraries(reaction_diffusion_picture PRIVATE PNG::PNG)
endif()

# `library` is Gnomon, or the tests' emulated build of it.
function(gnomon_add_reaction_diffusion target library)
  set(sources main.c problem.c rhs.cu)
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  add_executable(${target} ${sources})
  gnomon_set_compiler_options(${target})
  target_link_libraries(${target} PRIVATE
    ${library} reaction_diffusion_picture SUNDIALS::cvode SUNDIALS::nvecserial m)
endfunction()

gnomon_add_reaction_diffusion(reaction_diffusion Gnomon::nveccuda)
