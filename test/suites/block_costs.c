// What the block matrix and solver ask of the device, as the emulator counts it.
#define _GNU_SOURCE  // for MAP_NORESERVE
#include <emulator.h>
#include <sys/mman.h>

#include "common/tuning.h"
#include "sunlinsol/lu/device_factor.h"
#include "sunmatrix/dense/formulas.h"
#include "support/batch.h"
#include "support/vectors.h"

static void check_one_launch_since(EmulatorState before) {
  for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++)
    if (kind != EMULATED_KERNEL_RUN)
      CHECK_EQ(emulator_state()->count[kind] - before.count[kind], kind == EMULATED_LAUNCH);
}

TEST(once_warm_a_setup_and_a_solve_are_one_launch_each) {
  const size_t sizes[] = {3, 22, 89, 100, 128};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const Batch batch = new_batch(3, sizes[s], GNOMON_ORDER_BY_CELL);
    CHECK_OK(set_up(&batch));
    CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
    EmulatorState before = *emulator_state();
    CHECK_OK(SUNLinSolSetup(batch.solver, batch.A));
    check_one_launch_since(before);
    const size_t bytes = sizes[s] * sizes[s] * sizeof(Real);
    if (sizes[s] > GN_LU_ROWS_FOR_4_WARPS)
      CHECK_EQ(emulator_state()->shared_bytes > bytes, bytes < EMULATED_SHARED_BYTES);

    write_values(batch.b, batch.right);
    before = *emulator_state();
    CHECK_OK(SUNLinSolSolve(batch.solver, batch.A, batch.x, batch.b, 0));
    check_one_launch_since(before);
    CHECK_EQ(emulator_state()->count[EMULATED_KERNEL_RUN], before.count[EMULATED_KERNEL_RUN]);
    check_solved(&batch);
    free_batch(&batch);
  }
}

// A kernel shows in the threads of its launch, and in the matrices that share a thread block.
static void check_launch(size_t rows, size_t threads, size_t matrices) {
  describe_case("%zu rows", rows);
  const Batch batch = new_batch(2 * matrices, rows, GNOMON_ORDER_BY_CELL);
  CHECK_OK(set_up(&batch));
  CHECK_EQ(emulator_state()->threads, threads);
  CHECK_EQ(emulator_state()->blocks, 2);
  CHECK_OK(solve_batch(&batch));
  check_solved(&batch);
  free_batch(&batch);
}

TEST(each_crossover_is_the_last_size_of_its_kernel) {
  const struct {
    size_t max_rows, threads, matrices;
  } kernels[] = {{GN_LU_ROWS_FOR_2_LANES, 64, 32}, {GN_LU_ROWS_FOR_4_LANES, 64, 16},
                 {GN_LU_ROWS_FOR_8_LANES, 32, 4},  {GN_LU_ROWS_FOR_16_LANES, 32, 2},
                 {GN_LU_ROWS_FOR_1_WARP, 32, 1},   {GN_LU_ROWS_FOR_4_WARPS, 128, 1}};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    check_launch(k == 0 ? 1 : kernels[k - 1].max_rows + 1, kernels[k].threads, kernels[k].matrices);
    check_launch(kernels[k].max_rows, kernels[k].threads, kernels[k].matrices);
  }
}

TEST(a_card_with_too_little_shared_memory_gets_a_thread_for_each_row) {
  emulator_state()->shared_bytes_limit = GN_SHARED_BYTES;
  check_launch(83, 128, 1);
  check_launch(84, sizeof(Real) == sizeof(double) ? 96 : 128, 1);
}

TEST(over_the_pool_helper_a_matrix_and_a_solver_are_two_allocations_and_no_stall) {
  cudaStream_t stream = new_stream();
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  N_Vector y = N_VNewWithMemHelp_Cuda(20, SUNFALSE, helper, sunctx);
  CHECK_OK(Gnomon_SetStream(y, stream));
  N_VConst(1, y);
  CHECK_EQ(N_VMin(y), 1);

  const size_t before = emulator_state()->count[EMULATED_ALLOCATION];
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 5, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver solver = Gnomon_NewBlockLU(y, A);
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatScaleAddI(0, A));
  CHECK_OK(SUNLinSolSetup(solver, A));
  CHECK_OK(SUNLinSolFree(solver));
  SUNMatDestroy(A);
  CHECK_EQ(emulator_state()->count[EMULATED_ALLOCATION] - before, 2);
  CHECK_EQ(emulator_state()->device_stalls, 0);
  DESTROY(y);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  CHECK_OK(cudaStreamDestroy(stream));
}

static void* new_address_space(size_t bytes) {
  void* array =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK_DIFFERENT(array, MAP_FAILED);
  return array;
}

static void run_last_thread_blocks(size_t count) {
  emulator_state()->first_block = (unsigned)(emulator_state()->blocks - count);
  emulator_state()->block_count = (unsigned)count;
  CHECK_OK(cudaDeviceSynchronize());
}

// The arrays are address space only, and just the far end is worked on.
static void check_far_end(size_t rows) {
  describe_case("%zu rows", rows);
  const size_t count = ((size_t)1 << 32) / (rows * rows) + 2;
  const size_t length = count * rows;
  const GnFactors factors = {
      {new_address_space(length * rows * sizeof(Real)), count, rows, rows, GNOMON_ORDER_BY_CELL},
      new_address_space(length * sizeof(GnRow))};
  Real* x = new_address_space(length * sizeof(Real));
  x[length - 1] = 6;
  factors.blocks.values[length * rows - 1] = 1;

  CHECK_OK(gn_cuda_dense_backend()->scale_add_identity(1, &factors.blocks, NULL).code);
  run_last_thread_blocks(16);
  CHECK_OK(gn_launch_factor(&factors, NULL, &(GnLaunch){0}));
  run_last_thread_blocks(1);
  CHECK_OK(gn_cuda_solve(&(GnSolve){factors, x, x}, NULL).code);
  run_last_thread_blocks(1);
  CHECK_EQ(x[length - 1], 3);
  CHECK_OK(munmap(factors.blocks.values, length * rows * sizeof(Real)));
  CHECK_OK(munmap(factors.pivots, length * sizeof(GnRow)));
  CHECK_OK(munmap(x, length * sizeof(Real)));
}

TEST(the_kernels_reach_the_end_of_a_matrix_of_more_than_2_to_the_32_values) {
  const size_t sizes[] = {10, 22, 89, 128};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) check_far_end(sizes[s]);
}
