// Ordered and binned sums keep their bits from release to release. The values here are what the
// first release, commit eb951fa, gives. They must never be changed to suit the code.
#include <math.h>
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

typedef struct {
  double in_double, in_single;
} Pinned;

typedef struct {
  size_t length, block;
  GnomonBlockAlgorithm algorithm;
  GnomonSums sums;
  Pinned dot, weighted_squares;
} Row;

static const Row rows[] = {
    {1000,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {0x1.70fc6427dcec7p-2, 0x1.70fc6p-2},
     {0x1.6b196e2b52b92p-3, 0x1.6b196ep-3}},
    {10007,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {-0x1.dc8a56be9432dp+0, -0x1.dc8a58p+0},
     {0x1.14956176b1343p+4, 0x1.14956p+4}},
    {600001,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {0x1.0c16e22a20c3fp+4, 0x1.0c16ep+4},
     {0x1.427cac8ed916cp+8, 0x1.427cacp+8}},
    {4400003,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {-0x1.fc5fe55b4e7f8p+5, -0x1.fc5fe4p+5},
     {0x1.47bbd1c62c065p+12, 0x1.47bbd2p+12}},
    {10007,
     96,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {-0x1.dc8a56be94328p+0, -0x1.dc8a56p+0},
     {0x1.14956176b1343p+4, 0x1.14956p+4}},
    {10007,
     512,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {-0x1.dc8a56be94328p+0, -0x1.dc8a5cp+0},
     {0x1.14956176b1343p+4, 0x1.14956p+4}},
    {10007,
     160,
     GNOMON_BLOCK_RAKING,
     GNOMON_SUMS_ORDERED,
     {-0x1.dc8a56be94328p+0, -0x1.dc8a5ap+0},
     {0x1.14956176b1344p+4, 0x1.149562p+4}},
    {10007,
     256,
     GNOMON_BLOCK_RAKING_COMMUTATIVE,
     GNOMON_SUMS_ORDERED,
     {-0x1.dc8a56be9432ep+0, -0x1.dc8a58p+0},
     {0x1.14956176b1344p+4, 0x1.149562p+4}},
    {300007,
     32,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_ORDERED,
     {-0x1.8b66e6db34e96p+4, -0x1.8b66e2p+4},
     {0x1.9d1cb4cb94161p+8, 0x1.9d1cb4p+8}},
    {1000,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_BINNED,
     {0x1.70fc6427dcec6p-2, 0x1.70fc6p-2},
     {0x1.6b196e2b52b91p-3, 0x1.6b196ep-3}},
    {600001,
     256,
     GNOMON_BLOCK_SHUFFLE,
     GNOMON_SUMS_BINNED,
     {0x1.0c16e22a20c4p+4, 0x1.0c16e2p+4},
     {0x1.427cac8ed916cp+8, 0x1.427cacp+8}},
};

// Values of either sign over 16 binades, so that the order of the additions shows. The generator is
// this file's own, because the harness's depends on a seed and may change.
static void fill(N_Vector v, size_t length, uint64_t* state) {
  Real* values = calloc(length, sizeof *values);
  CHECK(values);
  for (size_t i = 0; i < length; i++) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    values[i] = (Real)ldexp((double)(*state >> 11) - 0x1p52, -52 - (int)(*state >> 3 & 15));
  }
  write_values(v, values);
  free(values);
}

static Real expected(Pinned pinned) {
  return (Real)(sizeof(Real) == sizeof(double) ? pinned.in_double : pinned.in_single);
}

static void check_row(const Row* row) {
  const Policy policy = {
      .stream_block = 256, .reduce_block = row->block, .block_algorithm = row->algorithm};
  if (!on_gpu() && !has_default_bits(&policy)) return;  // the host backend has only that tree
  Pool* pool = new_pool(2, row->length, OWNED, &policy);
  N_Vector* v = pool->vectors;
  uint64_t state = 1;
  for (size_t k = 0; k < 2; k++) {
    CHECK_OK(Gnomon_SetSums(v[k], row->sums));
    fill(v[k], row->length, &state);
  }
  for (int fused = 0; fused < 2; fused++) {
    describe_case("row %td, fused %d", row - rows, fused);
    defer_pool(pool, fused);
    if (fused) N_VScale(1, v[0], v[0]);
    CHECK_EQ(N_VDotProd_Cuda(v[0], v[1]), expected(row->dot));
    if (fused) N_VScale(1, v[0], v[0]);
    CHECK_EQ(N_VWSqrSumLocal_Cuda(v[0], v[1]), expected(row->weighted_squares));
  }
  CHECK_EQ(counter_of(v[0], GNOMON_COUNTER_LAUNCHES), 4);
  free_pool(pool);
}

TEST(sums_have_the_bits_of_the_first_release) {
  for (size_t r = 0; r < COUNT_OF(rows); r++) check_row(&rows[r]);
}
