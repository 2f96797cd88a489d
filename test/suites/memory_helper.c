// The built-in helper. Without a device, only host memory is asked of it.
#include <stdlib.h>

#include "support/vectors.h"

enum { N = 64, BYTES = N * sizeof(Real) };

static SUNMemoryType last_type(void) { return on_gpu() ? SUNMEMTYPE_UVM : SUNMEMTYPE_HOST; }

static SUNMemory allocate(SUNMemoryHelper helper, size_t bytes, SUNMemoryType type) {
  SUNMemory memory = NULL;
  CHECK_OK(SUNMemoryHelper_Alloc(helper, &memory, bytes, type, NULL));
  CHECK_EQ(memory->type, type);
  CHECK(memory->own);
#if GNOMON_SUNDIALS_HAS_STATISTICS
  CHECK_EQ(memory->bytes, bytes);
#endif
  return memory;
}

TEST(values_survive_a_trip_through_any_two_kinds_of_memory) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  for (SUNMemoryType from = SUNMEMTYPE_HOST; from <= last_type(); from++) {
    for (SUNMemoryType to = SUNMEMTYPE_HOST; to <= last_type(); to++) {
      describe_case("from type %d to type %d", (int)from, (int)to);
      const SUNMemoryType route[] = {SUNMEMTYPE_HOST, from, to, SUNMEMTYPE_HOST};
      SUNMemory stops[COUNT_OF(route)];
      for (size_t k = 0; k < COUNT_OF(route); k++) stops[k] = allocate(helper, BYTES, route[k]);
      Real* sent = stops[0]->ptr;
      const Real* received = stops[3]->ptr;
      for (size_t i = 0; i < N; i++) sent[i] = random_value();
      for (size_t k = 1; k < COUNT_OF(route); k++)
        CHECK_OK(SUNMemoryHelper_Copy(helper, stops[k], stops[k - 1], BYTES, NULL));
      for (size_t i = 0; i < N; i++) CHECK_EQ(received[i], sent[i]);
      for (size_t k = 0; k < COUNT_OF(route); k++)
        CHECK_OK(SUNMemoryHelper_Dealloc(helper, stops[k], NULL));
    }
  }
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(statistics_are_kept_for_each_type) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  for (SUNMemoryType type = SUNMEMTYPE_HOST; type <= last_type(); type++) {
    SUNMemory large = allocate(helper, 100, type);
    SUNMemory empty = allocate(helper, 0, type);
    SUNMemory small = allocate(helper, 20, type);
    SUNMemory alias = calloc(1, sizeof *alias);
    CHECK(alias);
    alias->ptr = small->ptr;
    alias->type = type;
    CHECK_OK(SUNMemoryHelper_Dealloc_Cuda(helper, alias, NULL));
    CHECK_OK(SUNMemoryHelper_Dealloc(helper, large, NULL));
    const Statistics seen = statistics_of(helper, type);
    CHECK_EQ(seen.allocations, 3);
    CHECK_EQ(seen.deallocations, 1);
    CHECK_EQ(seen.bytes, 20);
    CHECK_EQ(seen.peak_bytes, 120);
    CHECK_OK(SUNMemoryHelper_Dealloc(helper, small, NULL));
    CHECK_OK(SUNMemoryHelper_Dealloc(helper, empty, NULL));
  }
  SUNMemoryHelper clone = SUNMemoryHelper_Clone(helper);
  CHECK_DIFFERENT(clone, helper);
  CHECK_EQ(statistics_of(clone, SUNMEMTYPE_HOST).allocations, 0);
  CHECK_OK(SUNMemoryHelper_Destroy(clone));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(the_statistics_of_a_vector_and_its_clones_add_up) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  N_Vector y = N_VClone(x);
  N_Vector z = N_VClone(y);
  CHECK_SAME(content_of(x)->mem_helper, helper);
  CHECK(!content_of(x)->own_helper);
  CHECK_EQ(statistics_of(helper, SUNMEMTYPE_HOST).bytes, 3 * (size_t)BYTES);

  // The clones keep the helper alive.
  DESTROY(x, y);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  CHECK_EQ(N_VL1Norm(fill_ramp(z, 1, 0)), N);
  CHECK_EQ(statistics_of(content_of(z)->mem_helper, SUNMEMTYPE_HOST).bytes, BYTES);
  DESTROY(z);
}

#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
TEST(a_strided_allocation_records_its_stride) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  SUNMemory memory = NULL;
  CHECK_OK(SUNMemoryHelper_AllocStrided(helper, &memory, BYTES, 8, last_type(), NULL));
  CHECK_EQ(memory->stride, 8);
  CHECK_EQ(memory->bytes, BYTES);
  CHECK_OK(SUNMemoryHelper_Dealloc(helper, memory, NULL));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}
#endif

TEST(the_helper_reports_bad_arguments) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  SUNMemory memory = NULL;
  CHECK_NE(SUNMemoryHelper_Alloc(helper, &memory, 8, (SUNMemoryType)9, NULL), SUN_SUCCESS);
  CHECK_REPORT("unknown memory type");
  CHECK_NE(SUNMemoryHelper_Copy(helper, NULL, NULL, 8, NULL), SUN_SUCCESS);
  CHECK_REPORT("the destination is NULL");
  if (on_gpu()) {
    CHECK_EQ(SUNMemoryHelper_Alloc(helper, &memory, (size_t)1 << 50, SUNMEMTYPE_DEVICE, NULL),
             SUN_ERR_MEM_FAIL);
    CHECK_REPORT("cannot allocate device memory (cudaErrorMemoryAllocation");
  }
  CHECK(!memory && !SUNMemoryHelper_Cuda(NULL));
  CHECK_PRINTED("the SUNContext is NULL");
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}
