// Moving a dense block matrix's values, and the addresses of its blocks, between the host and the
// device.
#include <stdlib.h>

#include "sunmatrix/dense/dense.h"

static SUNErrCode copy(const char* function, GnBuffer* buffer, const GnBlocks* shape,
                       bool to_device, void* host) {
  GN_OPERANDS(operands,
              gn_buffer_operand("matrix", to_device ? GN_WRITTEN : GN_READ, buffer, shape));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands)) {
    if (!host) gn_call_refuse(&call, SUN_ERR_ARG_CORRUPT, "the host's array is NULL");
    gn_call_copy(&call, buffer, to_device, gn_buffer_array(buffer), host, buffer->bytes);
    (void)gn_call_is_trusted(&call);
  }
  return gn_call_end(&call);
}

SUNErrCode gn_dense_transfer(const char* function, SUNMatrix A, bool to_device, GnReal* host) {
  GnDense* dense = gn_check_dense(A, function);
  if (!dense) return SUN_ERR_ARG_WRONGTYPE;
  return copy(function, &dense->matrix.buffer, &dense->matrix.blocks, to_device, host);
}

SUNErrCode Gnomon_CopyBlocksToDevice(SUNMatrix A, const sunrealtype* values) {
  // SUNMemory has no constant pointer, and a copy only reads its source.
  const union {
    const GnReal* given;
    GnReal* source;
  } host = {values};
  return gn_dense_transfer(__func__, A, true, host.source);
}

SUNErrCode Gnomon_CopyBlocksFromDevice(SUNMatrix A, sunrealtype* values) {
  return gn_dense_transfer(__func__, A, false, values);
}

// ---- The addresses of the blocks

typedef struct {
  GnReal** on_host;
  GnBuffer buffer;
} Addresses;

static void free_addresses(Addresses* addresses) {
  free((void*)addresses->on_host);
  gn_buffer_close(&addresses->buffer);
}

static void make_block_pointers(const char* function, GnDense* dense) {
  const GnBlocks* blocks = &dense->matrix.blocks;
  Addresses made GN_CLEANUP(free_addresses) = {0};
  if (!gn_buffer_open(&made.buffer, function, gn_beside_buffer(&dense->matrix.buffer)) ||
      !gn_buffer_allocate(&made.buffer, function, blocks->count * sizeof(GnReal*),
                          "the blocks' addresses"))
    return;
  made.on_host = calloc(blocks->count, sizeof(GnReal*));
  if (!made.on_host) {
    gn_report(made.buffer.sunctx, function, SUN_ERR_MALLOC_FAIL,
              "no host memory for the blocks' addresses");
    return;
  }
  for (size_t block = 0; block < blocks->count; block++)
    made.on_host[block] = gn_block_at(blocks, block);
  if (copy(function, &made.buffer, blocks, true, (void*)made.on_host) != SUN_SUCCESS) return;
  dense->block_pointers = made.buffer;
  made.buffer = (GnBuffer){0};
}  // NOLINT(clang-analyzer-unix.Malloc): it misses cleanups

GnReal** gn_dense_block_pointers(const char* function, SUNMatrix A) {
  GnDense* dense = gn_check_dense(A, function);
  if (!dense) return NULL;
  gn_dense_hand_out(function, dense);
  if (!dense->block_pointers.memory) make_block_pointers(function, dense);
  return gn_buffer_array(&dense->block_pointers);
}

// ---- Printing

static void print_blocks(const GnBlocks* blocks) {
  for (size_t block = 0; block < blocks->count; block++) {
    for (size_t i = 0; i < blocks->rows; i++) {
      for (size_t j = 0; j < blocks->columns; j++)
        printf(" " GNOMON_PRINT_FORMAT, (double)gn_block_at(blocks, block)[j * blocks->rows + i]);
      printf("\n");
    }
    printf("\n");
  }
}

static void free_values(const GnBlocks* blocks) { free(blocks->values); }

void gn_dense_print(const char* function, SUNMatrix A) {
  const GnDense* dense = gn_check_dense(A, function);
  if (!dense) return;
  GnBlocks copy GN_CLEANUP(free_values) = dense->matrix.blocks;
  copy.values = calloc(gn_value_count(&copy), sizeof(GnReal));
  if (!copy.values)
    gn_report(A->sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for a copy of the matrix");
  else if (gn_dense_transfer(function, A, false, copy.values) == SUN_SUCCESS)
    print_blocks(&copy);
}  // NOLINT(clang-analyzer-unix.Malloc): it misses cleanups
