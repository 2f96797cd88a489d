# `common` is one of the libraries that gnomon_add_examples makes.
function(gnomon_add_reaction_diffusion target common)
  gnomon_add_example(${target}
    SOURCES reaction_diffusion/main.c reaction_diffusion/problem.c reaction_diffusion/rhs.cu
    LIBRARIES ${common} example_picture SUNDIALS::cvode SUNDIALS::nvecserial)
endfunction()

gnomon_add_reaction_diffusion(reaction_diffusion example_common)
