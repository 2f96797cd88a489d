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

# `common` is one of the libraries that gnomon_add_examples makes.
function(gnomon_add_reaction_diffusion target common)
  gnomon_add_example(${target}
    SOURCES reaction_diffusion/main.c reaction_diffusion/problem.c reaction_diffusion/rhs.cu
    LIBRARIES ${common} reaction_diffusion_picture SUNDIALS::cvode SUNDIALS::nvecserial)
endfunction()

gnomon_add_reaction_diffusion(reaction_diffusion example_common)
