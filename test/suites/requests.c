// Non-blocking reductions, and partial results.
#include <math.h>
#include <stdlib.h>

#include "support/kinds.h"
#include "support/pool.h"
#include "support/user_code.h"
#include "support/vectors.h"

enum { N = 5000 };

static GnomonRequest begin(GnomonReduction kind, const N_Vector* v) {
  GnomonRequest request = NULL;
  CHECK_OK(Gnomon_BeginReduction(kind, v[0], v[1], v[2], &request));
  CHECK(request);
  return request;
}

static GnomonRequest begin_l1(N_Vector x) {
  return begin(GNOMON_L1_NORM, (N_Vector[]){x, NULL, NULL});
}

static Real wait_for(GnomonRequest request) {
  Real result = -1;
  CHECK_OK(Gnomon_WaitRequest(&request, &result));
  CHECK(!request);
  return result;
}

static void set_sums(Pool* pool, GnomonSums sums) {
  for (size_t k = 0; k < pool->count; k++) CHECK_OK(Gnomon_SetSums(pool->vectors[k], sums));
}

static void check_kinds(size_t length, Layout layout, GnomonSums sums, bool deferred) {
  Pool* pool = new_pool(3, length, layout, &policies[0]);
  Pool* twin = new_pool(3, length, OWNED, &policies[0]);
  fill_at_random(pool, deferred ? ORDINARY : WITH_ZEROS);
  copy_pool(pool, twin);
  set_sums(pool, sums);
  set_sums(twin, sums);
  defer_pool(pool, deferred);

  // All are in flight at once, while their operands change under them.
  GnomonRequest requests[KINDS];
  Real expected[KINDS];
  for (GnomonReduction kind = 0; (int)kind < KINDS; kind++) {
    N_VScale(2, pool->vectors[0], pool->vectors[0]);
    N_VScale(2, twin->vectors[0], twin->vectors[0]);
    requests[kind] = begin(kind, pool->vectors);
    expected[kind] = blocking(kind, twin->vectors);
  }
  for (int kind = KINDS - 1; kind >= 0; kind--) {
    describe_case("kind %d, length %zu, sums %d, deferred %d", kind, length, (int)sums, deferred);
    CHECK_BITS(wait_for(requests[kind]), expected[kind]);
  }
  check_same_values(pool, twin);
  free_pool(pool);
  free_pool(twin);
}

TEST(every_kind_of_request_has_the_bits_of_its_blocking_call) {
  for (GnomonSums sums = 0; sums <= GNOMON_SUMS_BINNED; sums++) {
    check_kinds(0, OWNED, sums, false);
    check_kinds(77, MANAGED, sums, false);
    check_kinds(2 * TILE + 1, UNALIGNED, sums, false);
    check_kinds(2 * TILE + 1, OWNED, sums, true);
  }
}

/* Asks for `count` results of every kind at once, with a call queued first if `deferred`. */
static void check_many_results(int count, bool deferred) {
  enum { MOST = 70 };
  Pool* pool = new_pool((size_t)count + 2, 40, OWNED, &policies[0]);
  N_Vector* v = pool->vectors;
  fill_at_random(pool, ORDINARY);
  defer_pool(pool, deferred);
  for (GnomonReduction kind = 0; kind < GNOMON_INV_TEST; kind++) {
    GnomonRequest request = NULL;
    Real results[MOST];
    N_VScale(2, v[0], v[0]);
    CHECK_OK(Gnomon_BeginReductions(kind, count, v, v + 1, v[count + 1], &request));
    CHECK_OK(Gnomon_WaitRequest(&request, results));
    for (int j = 0; j < count; j += 1 + count / 8) {
      const N_Vector single[] = {v[j], v[kind == GNOMON_DOT_PROD ? count + 1 : j + 1],
                                 v[count + 1]};
      CHECK_EQ(results[j], blocking(kind, single));
    }
  }
  free_pool(pool);
}

TEST(many_results_may_span_several_launches) { check_many_results(70, false); }

TEST(many_results_of_any_kind_may_follow_queued_calls) {
  check_many_results(3, true);
  check_many_results(10, true);
}

TEST(polling_a_request_gives_its_result_in_the_end) {
  N_Vector x = new_ramp(N, 2, 0);
  GnomonRequest request = begin_l1(x);
  sunbooleantype done = SUNFALSE;
  while (!done) {
    CHECK_OK(Gnomon_TestRequest(&request, &done, NULL));
    CHECK(request);
  }
  CHECK_EQ(wait_for(request), 2 * N);

  Real result = -1;
  request = begin_l1(x);
  for (done = SUNFALSE; !done;) {
    CHECK_OK(Gnomon_TestRequest(&request, &done, &result));
    CHECK(done ? !request && result == 2 * N : request && result == -1);
  }
  DESTROY(x);
}

ORDERING_TEST(an_operand_on_another_stream_is_not_overwritten_too_soon) {
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  N_Vector x = new_ramp(N, 2, 0);
  N_Vector y = new_ramp(N, 3, 0);
  CHECK_OK(Gnomon_SetStream(y, stream));
  CHECK_EQ(N_VMin(x) + N_VMin(y), 5);  // allocating a workspace may wait for the whole device
  keep_busy(NULL);
  GnomonRequest request = begin(GNOMON_DOT_PROD, (N_Vector[]){x, y, NULL});
  N_VConst(0, y);
  CHECK_EQ(N_VL1Norm(y), 0);
  CHECK_EQ(wait_for(request), 6 * N);
  DESTROY(x, y);
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_request_outlives_its_vector_its_stream_and_their_helper) {
  for (int pooled = 0; pooled < 2; pooled++) {
    cudaStream_t stream = on_gpu() ? new_stream() : NULL;
    SUNMemoryHelper helper =
        pooled ? Gnomon_NewPoolHelper(0, sunctx) : SUNMemoryHelper_Cuda(sunctx);
    N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
    CHECK_OK(Gnomon_SetStream(x, stream));
    keep_busy(stream);
    N_VConst(3, x);
    GnomonRequest kept = begin_l1(x);
    GnomonRequest abandoned = begin_l1(x);
    DESTROY(x);
    CHECK_OK(SUNMemoryHelper_Destroy(helper));
    if (stream) CHECK_OK(cudaStreamDestroy(stream));
    CHECK_OK(Gnomon_AbandonRequest(&abandoned));
    CHECK(!abandoned);
    CHECK_EQ(wait_for(kept), 3 * N);
    CHECK_OK(Gnomon_AbandonRequest(&abandoned));
  }
}

TEST(each_request_holds_a_workspace_which_the_next_reuses) {
  N_Vector x = new_ramp(N, 1, 0);
  for (int round = 0; round < 3; round++) {
    GnomonRequest requests[] = {begin_l1(x), begin_l1(x)};
    CHECK_EQ(N_VL1Norm(x), N);
    CHECK_OK(Gnomon_AbandonRequest(&requests[0]));
    CHECK_EQ(wait_for(requests[1]), N);
  }
  CHECK_EQ(statistics_of(content_of(x)->mem_helper, SUNMEMTYPE_PINNED).allocations,
           (on_gpu() ? 3 : 0));
  DESTROY(x);
}

TEST(bad_arguments_of_requests_are_reported) {
  N_Vector x = new_ramp(3, 1, 0);
  N_Vector longer = new_ramp(4, 1, 0);
  GnomonRequest request = (GnomonRequest)x;
  CHECK_NE(Gnomon_BeginReduction(GNOMON_DOT_PROD, x, longer, NULL, &request), 0);
  CHECK(!request);
  CHECK_REPORT("Gnomon_BeginReduction: the second input has a different length");
  CHECK_EQ(Gnomon_BeginReduction((GnomonReduction)12, x, x, x, &request), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("reduction 12 is unknown");
  CHECK_EQ(Gnomon_BeginReduction(GNOMON_MIN, x, NULL, NULL, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("the output is NULL");
  CHECK_NE(Gnomon_BeginReductions(GNOMON_INV_TEST, 1, &x, &x, x, &request), 0);
  CHECK_REPORT("one at a time");
  CHECK_NE(Gnomon_BeginReductions(GNOMON_MIN, 0, &x, NULL, NULL, &request), 0);
  CHECK_PRINTED("at least 1");

  Real result = 0;
  sunbooleantype done = SUNFALSE;
  CHECK_EQ(Gnomon_WaitRequest(&request, &result), SUN_ERR_ARG_CORRUPT);
  CHECK_NAN(result);
  CHECK_PRINTED("it has ended, or never began");
  CHECK_EQ(Gnomon_TestRequest(&request, &done, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK(done);
  CHECK_PRINTED("it has ended, or never began");
  request = begin_l1(x);
  CHECK_EQ(Gnomon_WaitRequest(&request, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("the output is NULL");
  CHECK_EQ(wait_for(request), 3);
  DESTROY(x, longer);
}

// ---- Partials

static GnomonPartial partial_of(GnomonReduction kind, const Pool* whole, size_t first, size_t end) {
  Pool* local = new_pool(3, end - first, OWNED, &policies[0]);
  set_sums(local, Gnomon_GetSums(whole->vectors[0]));
  for (size_t k = 0; k < 3; k++)
    write_values(local->vectors[k], N_VGetArrayPointer(whole->vectors[k]) + first);
  GnomonRequest request = begin(kind, local->vectors);
  GnomonPartial partial;
  CHECK_OK(Gnomon_WaitForPartials(&request, &partial));
  free_pool(local);
  return partial;
}

TEST(binned_partials_merge_to_the_bits_of_the_whole) {
  enum { LENGTH = 300 };
  Pool* whole = new_host_pool(3, LENGTH);
  set_sums(whole, GNOMON_SUMS_BINNED);
  for (GnomonReduction kind = 0; (int)kind < KINDS; kind++) {
    describe_case("kind %d", (int)kind);
    fill_at_random(whole, ORDINARY);
    const size_t cut = 1 + random_below(LENGTH - 1);
    const GnomonPartial empty = partial_of(kind, whole, 0, 0);
    const GnomonPartial merged =
        Gnomon_MergePartials(partial_of(kind, whole, cut, LENGTH),
                             Gnomon_MergePartials(empty, partial_of(kind, whole, 0, cut)));
    CHECK_EQ(Gnomon_FinishPartial(merged), blocking(kind, whole->vectors));
  }
  free_pool(whole);
}

TEST(a_failed_or_mismatched_partial_spoils_a_merge) {
  const GnomonPartial ordered = Gnomon_MakeSumPartial(2, GNOMON_SUMS_ORDERED);
  const GnomonPartial binned = Gnomon_MakeSumPartial(3, GNOMON_SUMS_BINNED);
  CHECK_EQ(Gnomon_FinishPartial(Gnomon_MergePartials(ordered, ordered)), 4);
  CHECK_EQ(Gnomon_FinishPartial(Gnomon_MergePartials(binned, binned)), 6);
  CHECK_EQ(Gnomon_MergePartials(ordered, binned).failure, SUN_ERR_ARG_INCOMPATIBLE);
  const GnomonPartial spoilt =
      Gnomon_MergePartials(binned, (GnomonPartial){.failure = SUN_ERR_MEM_FAIL});
  CHECK_EQ(spoilt.failure, SUN_ERR_MEM_FAIL);
  CHECK_NAN(Gnomon_FinishPartial(spoilt));
}
