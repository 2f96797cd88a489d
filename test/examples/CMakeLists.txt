gnomon_emulate_kernels("${PROJECT_SOURCE_DIR}/examples/reaction_diffusion/rhs.cu")
gnomon_add_reaction_diffusion(emulated_reaction_diffusion gnomon_emulated)
set(check_example "${CMAKE_CURRENT_SOURCE_DIR}/check_example.sh")
add_labelled_test(host example host "${check_example}" $<TARGET_FILE:reaction_diffusion>)
add_labelled_test(gpu example cuda "${check_example}" $<TARGET_FILE:reaction_diffusion>)
add_labelled_test(emulator example cuda
  "${check_example}" $<TARGET_FILE:emulated_reaction_diffusion>)
