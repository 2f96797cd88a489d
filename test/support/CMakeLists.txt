# A source's language is set for a whole folder, so the emulated build needs this one of its own.
gnomon_emulate_kernels(assemble.cu user_code.cu)
add_test_support(gnomon_emulated_test_support gnomon_emulated)
