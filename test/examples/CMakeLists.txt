set(kernels chemistry/reactions.cu ida_heat/residual.cu reacting_flow/flame.cu
  reaction_diffusion/rhs.cu)
list(TRANSFORM kernels PREPEND "${PROJECT_SOURCE_DIR}/examples/")
gnomon_emulate_kernels(${kernels})
gnomon_add_examples(emulated_ gnomon_emulated gnomon_emulated gnomon_emulated_mpi)
gnomon_add_reaction_diffusion(emulated_reaction_diffusion emulated_example_common)

function(add_example_tests name script program)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_property(GLOBAL APPEND PROPERTY gnomon_tested_examples ${program})
  add_labelled_test(host ${name} host "${script}" $<TARGET_FILE:${program}>)
  add_labelled_test(gpu ${name} cuda "${script}" $<TARGET_FILE:${program}>)
  add_labelled_test(emulator ${name} cuda "${script}" $<TARGET_FILE:emulated_${program}>)
endfunction()

add_example_tests(example check_example.sh reaction_diffusion)
foreach(program first_program arkode_explicit arkode_imex cvodes_forward cvodes_adjoint
                kinsol_anderson ida_heat chemistry arena)
  add_example_tests(example_${program} check_answer.sh ${program})
endforeach()
add_example_tests(example_tuning check_tuning.sh tuning)
add_example_tests(example_checkpoint check_checkpoint.sh checkpoint)

if(gnomon_has_mpi AND MPIEXEC_EXECUTABLE)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/check_ranks.sh")
  add_mpi_test(host mpi_example host "${script}" $<TARGET_FILE:reacting_flow> ${mpi_launcher})
  add_mpi_test(gpu mpi_example cuda "${script}" $<TARGET_FILE:reacting_flow> ${mpi_launcher})
  add_mpi_test(emulator mpi_example cuda
    "${script}" $<TARGET_FILE:emulated_reacting_flow> ${mpi_launcher})
else()
  add_skipped_test(host mpi_example "there is no MPI")
endif()
