// Kernel fusion: what waits, what flushes the queue, and that the bits are the eager ones.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { N = 100 };

// Deferred clones, all ones.
static Pool* new_deferred(size_t count, size_t length, const Policy* policy) {
  Pool* pool = new_pool(count, length, OWNED, policy);
  defer_pool(pool, true);
  for (size_t k = 0; k < count; k++) fill_ramp(pool->vectors[k], 1, 0);
  return pool;
}

static uint64_t launches(N_Vector v) { return counter_of(v, GNOMON_COUNTER_LAUNCHES); }

// ---- Opting in

TEST(deferral_is_off_by_default_and_clones_inherit_it) {
  N_Vector x = N_VNew_Cuda(N, sunctx);
  N_Vector before = N_VClone(x);
  CHECK_OK(Gnomon_SetDeferred(x, SUNTRUE));
  N_Vector after = N_VClone(x);
  CHECK(!Gnomon_IsDeferred(before) && Gnomon_IsDeferred(after));
  N_VConst(1, before);
  N_VConst(1, after);
  CHECK_EQ(launches(x), 1);
  DESTROY(x, before, after);
}

TEST(the_environment_can_turn_deferral_on) {
  const char* values[] = {"", " ", "0", "False", "OFF", "no\n", "1", " 1 ", "true", "On", "\tYES"};
  for (size_t k = 0; k < COUNT_OF(values); k++) {
    describe_case("\"%s\"", values[k]);
    CHECK_OK(setenv("GNOMON_DEFER", values[k], 1));
    N_Vector x = N_VNew_Cuda(N, sunctx);
    CHECK_EQ(Gnomon_IsDeferred(x), k >= 6);
    DESTROY(x);
  }
  CHECK_OK(setenv("GNOMON_DEFER", "on ce", 1));
  CHECK(!N_VNew_Cuda(N, sunctx));
  CHECK_REPORT("N_VNew_Cuda: GNOMON_DEFER is \"on ce\", but must be 0 or 1");
  CHECK_OK(unsetenv("GNOMON_DEFER"));
}

// ---- What flushes the queue

typedef enum {
  FLUSH,
  REDUCTION,
  GET_HOST_POINTER,
  GET_DEVICE_POINTER,
  BORROW,
  SET_POINTER,
  COPY_TO_DEVICE,
  COPY_FROM_DEVICE,
  PACK,
  PRINT,
  SET_POLICY,
  SET_STREAM,
  CHANGE_LENGTH,
  DESTROY_ONE,
  OPT_OUT,
  ASK_FOR_FAILURE,
  ANOTHER_CONTEXT,
  ANOTHER_THREAD,
  ENDINGS
} Ending;

static void* scale_in_place(void* v) {
  N_VScale(1, v, v);
  return NULL;
}

// `*other` is a clone that the queued work does not involve.
static void end_by(Ending ending, N_Vector* other) {
  N_Vector v = *other;
  N_Vector unrelated = new_ramp(N, 1, 0);
  FILE* file = tmpfile();
  Real buffer[N];
  pthread_t thread;
  switch (ending) {
  case FLUSH: CHECK_OK(Gnomon_Flush(v)); break;
  case REDUCTION: CHECK_EQ(N_VMin(v), 1); break;
  case GET_HOST_POINTER: CHECK(N_VGetArrayPointer(v)); break;
  case GET_DEVICE_POINTER: CHECK(N_VGetDeviceArrayPointer(v)); break;
  case BORROW: CHECK(Gnomon_BorrowDeviceArray(v)); break;
  case SET_POINTER: N_VSetDeviceArrayPointer_Cuda(NULL, v); break;
  case COPY_TO_DEVICE: N_VCopyToDevice_Cuda(v); break;
  case COPY_FROM_DEVICE: N_VCopyFromDevice_Cuda(v); break;
  case PACK: CHECK_OK(N_VBufPack(v, buffer)); break;
  case PRINT: N_VPrintFile(v, file); break;
  case SET_POLICY: CHECK_OK(N_VSetKernelExecPolicy_Cuda(v, NULL, NULL)); break;
  case SET_STREAM: CHECK_OK(Gnomon_SetStream(v, NULL)); break;
  case CHANGE_LENGTH:
    content_of(v)->length = N / 2;
    N_VConst(0, v);
    break;
  case DESTROY_ONE:
    N_VDestroy(v);
    *other = NULL;
    break;
  case OPT_OUT: CHECK_OK(Gnomon_SetDeferred(v, SUNFALSE)); break;
  case ASK_FOR_FAILURE: CHECK_OK(Gnomon_GetFailure(v)); break;
  case ANOTHER_CONTEXT: N_VProd(unrelated, v, unrelated); break;
  case ANOTHER_THREAD:
    CHECK_OK(pthread_create(&thread, NULL, scale_in_place, v));
    CHECK_OK(pthread_join(thread, NULL));
    break;
  case ENDINGS: FAIL("not an ending");
  }
  CHECK_OK(fclose(file));
  DESTROY(unrelated);
}

// Looks without asking the vector, as a caller who has kept the pointer does.
static Real last_in(N_Vector v, const Real* array) {
  Real value = 0;
  copy_raw(v, &value, array + N - 1, 1);
  return value;
}

TEST(every_call_that_needs_the_values_flushes_the_queue) {
  for (Ending ending = 0; ending < ENDINGS; ending++) {
    describe_case("ending %d", (int)ending);
    Pool* pool = new_deferred(3, N, &policies[0]);
    N_Vector* v = pool->vectors;
    const Real* array = Gnomon_BorrowDeviceArray(v[1]);  // and kept, to spy on the queue
    N_VAddConst(v[0], 2, v[0]);
    N_VProd(v[0], v[0], v[1]);
    CHECK_EQ(launches(v[0]), 0);
    CHECK_EQ(last_in(v[1], array), 1);
    end_by(ending, &v[2]);
    CHECK_EQ(launches(v[0]), 1);
    CHECK_EQ(last_in(v[1], array), 9);
    free_pool(pool);
  }
}

TEST(an_operation_on_a_shared_vector_joins_the_queue_and_flushes_it) {
  Real* user_array = new_array(N);
  N_Vector constructed = new_ramp(N, 0, 0);
  CHECK_OK(Gnomon_SetDeferred(constructed, SUNTRUE));
  N_Vector clone = N_VClone(constructed);
  N_Vector view = N_VCloneEmpty(constructed);
  N_VSetDeviceArrayPointer_Cuda(user_array, view);
  const Real* array = N_VGetDeviceArrayPointer(constructed);

  N_VConst(2, clone);
  N_VScale(3, clone, constructed);
  CHECK_EQ(launches(clone), 1);
  CHECK_EQ(last_in(clone, array), 6);
  N_VConst(3, clone);
  N_VScale(3, clone, view);
  CHECK_EQ(launches(clone), 2);
  CHECK_EQ(last_in(clone, user_array), 9);
  N_VScale(2, view, clone);  // the caller may now overwrite their array
  CHECK_EQ(launches(clone), 3);

  N_Vector managed = N_VNewManaged_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetDeferred(managed, SUNTRUE));
  N_Vector managed_clone = N_VClone(managed);
  N_VConst(1, managed_clone);
  CHECK_EQ(launches(managed), 1);
  DESTROY(constructed, clone, view, managed, managed_clone);
  free_array(user_array);
}

TEST(a_getter_shares_a_clone_only_if_it_returns_the_array_that_the_clone_computes_in) {
  const struct {
    Real* (*get)(N_Vector);
    bool shares;
  } getters[] = {{N_VGetDeviceArrayPointer, true},
                 {N_VGetArrayPointer, !on_gpu()},
                 {N_VGetHostArrayPointer_Cuda, !on_gpu()},
                 {Gnomon_BorrowDeviceArray, false}};
  for (size_t k = 0; k < COUNT_OF(getters); k++) {
    describe_case("getter %zu", k);
    Pool* pool = new_deferred(2, N, &policies[0]);
    N_Vector* v = pool->vectors;
    CHECK(getters[k].get(v[0]));
    N_VScale(2, v[0], v[1]);
    N_VScale(2, v[1], v[0]);
    CHECK_EQ(launches(v[0]), getters[k].shares ? 2 : 0);
    N_Vector clone = N_VClone(v[0]);  // which is not shared, whatever its origin is
    N_VConst(1, clone);
    CHECK_EQ(launches(v[0]), getters[k].shares ? 2 : 0);
    DESTROY(clone);
    free_pool(pool);
  }
}

TEST(arrays_that_overlap_in_part_are_not_fused) {
  Pool* pool = new_deferred(2, N, &policies[0]);
  N_Vector* v = pool->vectors;
  N_Vector shifted = N_VCloneEmpty(v[0]);
  N_VSetDeviceArrayPointer_Cuda(N_VGetDeviceArrayPointer(fill_ramp(v[0], 0, 1)) + 1, shifted);
  content_of(v[0])->length = content_of(v[1])->length = content_of(shifted)->length = N - 1;
  N_VScale(2, v[0], v[0]);
  N_VScale(1, shifted, v[1]);
  N_VScale(2, v[0], v[0]);
  CHECK_EQ(N_VMin(shifted), 4);
  CHECK_EQ(N_VMin(v[1]), 2);
  CHECK_EQ(N_VMaxNorm(v[1]), 2 * (N - 2));
  DESTROY(shifted);
  free_pool(pool);
}

TEST(a_full_queue_is_flushed_and_takes_more_steps) {
  enum { MANY = 150 };
  Pool* pool = new_deferred(MANY, N, &policies[0]);
  N_Vector* v = pool->vectors;
  for (int k = 0; k < 400; k++) N_VAddConst(v[0], 1, v[0]);
  CHECK_EQ(N_VMin(v[0]), 401);
  CHECK_EQ(launches(v[0]), 3);
  // A running sum, over more vectors than there are slots.
  N_VAbs(v[1], v[1]);
  CHECK_OK(N_VLinearSumVectorArray(MANY - 1, 1, v + 1, 1, v, v + 1));
  CHECK_EQ(N_VMin(v[MANY - 1]), 400 + MANY);
  free_pool(pool);
}

// ---- The same bits

// Two operations that write, and then `last`.
static void compare_with_eager(const Policy* policy, size_t length, Operation last, size_t count,
                               Aliasing aliasing) {
  describe_case("policy \"%s\", length %zu, %s of %zu, aliasing %d", policy->name, length,
                name_of(last), count, (int)aliasing);
  const Call calls[] = {plan_call(LINEAR_SUM_ARRAY, count, 1, RUNNING_SUM),
                        plan_call(DIV, 1, 1, AT_RANDOM), plan_call(last, count, 2, aliasing)};
  const size_t vectors = 5 + calls[0].vectors + calls[2].vectors;
  Pool* deferred = new_pool(vectors, length, OWNED, policy);
  Pool* eager = new_pool(vectors, length, OWNED, policy);
  defer_pool(deferred, true);
  fill_at_random(eager, last == INV_TEST || last == CONSTR_MASK ? WITH_ZEROS : ORDINARY);
  copy_pool(eager, deferred);
  for (size_t k = 0; k < 2; k++) {
    CHECK_OK(perform(&calls[k], deferred->vectors, NULL));
    CHECK_OK(perform(&calls[k], eager->vectors, NULL));
  }
  check_same_bits(&calls[2], deferred, eager);
  check_same_values(deferred, eager);
  if (count <= 4) CHECK_EQ(launches(deferred->vectors[0]), 1);
  free_pool(deferred);
  free_pool(eager);
}

TEST(every_operation_fuses_into_one_launch_with_the_eager_bits) {
  for (Operation last = 0; last < OPERATIONS; last++) {
    compare_with_eager(&policies[0], 2 * TILE + 3, last, 3, APART);
    compare_with_eager(&policies[0], 33, last, 2, ALL_THE_SAME);
  }
}

TEST(fusion_keeps_the_bits_under_every_ordered_policy_and_any_number_of_vectors) {
  const size_t counts[] = {1, 4, 12, 13};
  for (size_t p = 0; p < POLICIES; p++) {
    if (policies[p].grid_algorithm == GNOMON_GRID_ATOMIC) continue;
    for (size_t c = 0; c < COUNT_OF(counts); c++)
      compare_with_eager(&policies[p], 2 * TILE + 77, WRMS_NORM_MASK_ARRAY, counts[c], APART);
    compare_with_eager(&policies[p], TILE + 1, SCALE_ADD_MULTI, 20, Z_IS_Y);
  }
}

TEST(fusion_keeps_the_bits_with_more_tiles_than_virtual_blocks) {
  compare_with_eager(&policies[on_gpu() ? 2 : 0], (on_gpu() ? 1100 / 8 : 1100) * TILE + 1, DOT_PROD,
                     1, AT_RANDOM);
}
