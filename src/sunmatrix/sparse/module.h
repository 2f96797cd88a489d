// The sparse block matrix, for the library that offers it under the names of SUNDIALS's cuSPARSE
// module. That library alone links cuSPARSE. `function` is the name to report errors under.
#pragma once

#include "sunmatrix/matrix.h"
#include "sunmatrix/sparse/formulas.h"

// Data that a matrix stores for that library, and does not use itself.
typedef struct {
  int type;
  void* descriptor;                           // which clones do not inherit
  void (*free_descriptor)(void* descriptor);  // NULL if it is the caller's
} GnSparseLabels;

typedef struct {
  int blocks, rows, columns, entries;
  GnReal* values;  // with the next two, the caller's arrays; or NULL
  int *starts, *indices;
  GnSparseLabels labels;
  // Called only on the CUDA backend. Returns whether the handle has a stream.
  bool (*get_stream)(void* handle, cudaStream_t* stream);
  void* handle;
} GnSparseArguments;

typedef struct {
  SUNMatrix (*create)(const char* function, const GnSparseArguments* arguments, SUNContext sunctx);

  // `dimensions` is as for gn_matrix_size.
  int (*size)(const char* function, SUNMatrix A, unsigned dimensions);
  // After reporting an error, `arrays` returns all zeros and `labels` returns NULL.
  GnSparseBlocks (*arrays)(const char* function, SUNMatrix A, int first_block);
  GnSparseLabels* (*labels)(const char* function, SUNMatrix A);

  SUNErrCode (*fix_pattern)(const char* function, SUNMatrix A, bool fixed);
  SUNErrCode (*take_stream)(const char* function, SUNMatrix A, const SUNCudaExecPolicy* policy);
  SUNErrCode (*transfer)(const char* function, SUNMatrix A, bool to_device, GnSparseBlocks host);
  struct _generic_SUNMatrix_Ops ops;
} GnSparseModule;

const GnSparseModule* gn_sparse_module(void) GN_INTERNAL_EXPORT(gn_sparse_module);
