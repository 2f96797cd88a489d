// Vectors past 2^32 elements, or with 32-bit indices as long as they go. The arrays are address
// space only, and just the blocks that reach the far end are run.
#define _GNU_SOURCE  // for MAP_NORESERVE
#include <emulator.h>
#include <sys/mman.h>

#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/host/loops.h"
#include "support/pool.h"
#include "support/vectors.h"

static const size_t length = sizeof(sunindextype) > 4 ? ((size_t)1 << 32) + 2 * TILE + 5
                                                      : INT32_MAX;

static const GnLaunch default_launch = {.threads = GN_DEFAULT_THREADS, .max_blocks = SIZE_MAX};

// Zeros, but for the last element and one a tile before it, which vector accesses reach.
static Real* new_sparse(Real last, Real earlier) {
  Real* array = mmap(NULL, length * sizeof(Real), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK_DIFFERENT(array, MAP_FAILED);
  array[length - 1] = last;
  array[length - 1 - TILE] = earlier;
  return array;
}

static void free_sparse(Real* array) { CHECK_OK(munmap(array, length * sizeof(Real))); }

static bool ends_with(const Real* array, Real last, Real earlier) {
  return array[length - 1] == last && array[length - 1 - TILE] == earlier;
}

static void run_only(size_t first_block, size_t count) {
  emulator_state()->first_block = (unsigned)first_block;
  emulator_state()->block_count = (unsigned)count;
  CHECK_OK(cudaDeviceSynchronize());
}

TEST(element_wise_kernels_reach_the_end_of_a_huge_vector) {
  Real* arrays[] = {new_sparse(3, 5), new_sparse(1, 1)};
  N_Vector v[] = {N_VMake_Cuda((sunindextype)length, NULL, arrays[0], sunctx),
                  N_VMake_Cuda((sunindextype)length, NULL, arrays[1], sunctx)};
  Real c[] = {2, 1};
  N_VLinearSum(2, v[0], 1, v[1], v[1]);
  run_only(emulator_state()->blocks - 8, 8);
  CHECK(ends_with(arrays[1], 7, 11));
  CHECK_OK(N_VLinearCombination(2, c, v, v[0]));
  run_only(emulator_state()->blocks - 8, 8);
  CHECK(ends_with(arrays[0], 13, 21));

  const GnStep step = {.op = GN_ADD_CONST, .a = 1, .x = arrays[0], .z = arrays[1]};
  GnFusedProgram program = {.length = length};
  CHECK_EQ(gn_program_add_steps(&program, &(GnWork){length, 1, .steps = &step}, false), 1);
  const GnWork work = gn_program_work(&program);
  CHECK_OK(gn_launch_steps(&work, &default_launch));
  run_only(emulator_state()->blocks - 8, 8);
  CHECK(ends_with(arrays[1], 14, 22));
  DESTROY(v[0], v[1]);
  for (size_t k = 0; k < COUNT_OF(arrays); k++) free_sparse(arrays[k]);
}

// A reduction would wait for ever for the blocks that are left out, so this calls the backends
// directly.
TEST(reductions_reach_the_end_of_a_huge_vector_on_both_backends) {
  static GnReal partials[GN_MAX_VIRTUAL_BLOCKS];
  Real* array = new_sparse(3, 5);
  const GnReduction reduction = {.op = GN_ABS_SUM, .length = length, .count = 1, .x = {array}};
  for (size_t back = 0; back < 2; back++) {
    const size_t block = ((length - 1) / TILE - back) % GN_MAX_VIRTUAL_BLOCKS;
    const Real expected = back == 0 ? 3 : 5;
    GnCounters counters = {0};
    const GnScratch scratch = {.counters = &counters, .partials = partials};
    CHECK_OK(gn_launch_reduce(&reduction, gn_reduce_shape(&reduction, &default_launch), &scratch,
                              &default_launch));
    run_only(block, 1);
    CHECK_EQ(partials[block], expected);

    GnReal item = 0;
    gn_host_loops()->accumulate_tile(&reduction, 0, length - 1 - back * TILE, 1, &item);
    CHECK_EQ(item, expected);
  }
  free_sparse(array);
}

TEST(the_host_loops_write_the_end_of_a_huge_vector) {
  Real* array = new_sparse(3, 5);
  const GnStep step = {.op = GN_SCALE, .a = 2, .x = array, .z = array};
  gn_host_loops()->map(&step, length - 2 * TILE, 2 * TILE);
  CHECK(ends_with(array, 6, 10));
  free_sparse(array);
}

static size_t bytes_asked;

static SUNErrCode note_and_refuse(SUNMemoryHelper helper, SUNMemory* memory, size_t bytes,
                                  SUNMemoryType type, void* queue) {
  (void)helper, (void)memory, (void)type, (void)queue;
  bytes_asked = bytes;
  return -1;
}

TEST(byte_counts_do_not_wrap) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  helper->ops->alloc = note_and_refuse;
  CHECK(!N_VNewWithMemHelp_Cuda((sunindextype)length, SUNFALSE, helper, sunctx));
  CHECK_REPORT("could not allocate");
  CHECK_EQ(bytes_asked, length * sizeof(Real));
#ifdef SUNDIALS_INT64_T
  CHECK(!N_VNewWithMemHelp_Cuda(INT64_MAX, SUNFALSE, helper, sunctx));
  CHECK_REPORT("too large");
#endif
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}
