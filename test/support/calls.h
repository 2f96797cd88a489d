// Every operation as data, so that one table-driven test covers them all. A call names its vectors
// by their places in a pool.
#pragma once

#include "support/harness.h"

typedef enum {
  LINEAR_SUM,
  CONST,
  PROD,
  DIV,
  SCALE,
  ABS,
  INV,
  ADD_CONST,
  COMPARE,
  DOT_PROD,
  MAX_NORM,
  MIN,
  L1_NORM,
  WSQR_SUM,
  WSQR_SUM_MASK,
  WRMS_NORM,
  WRMS_NORM_MASK,
  WL2_NORM,
  MIN_QUOTIENT,
  INV_TEST,
  CONSTR_MASK,
  LINEAR_COMBINATION,
  SCALE_ADD_MULTI,
  DOT_PROD_MULTI,
  LINEAR_SUM_ARRAY,
  SCALE_ARRAY,
  CONST_ARRAY,
  WRMS_NORM_ARRAY,
  WRMS_NORM_MASK_ARRAY,
  SCALE_ADD_MULTI_ARRAY,
  LINEAR_COMBINATION_ARRAY,
  OPERATIONS,
  FIRST_FUSED = LINEAR_COMBINATION
} Operation;

typedef enum {
  APART,
  Z_IS_X,
  Z_IS_Y,
  ALL_THE_SAME,
  RUNNING_SUM,  // z[j] is x[j], and y[j] is z[j - 1]
  AT_RANDOM,    // among a few vectors
  ALIASINGS
} Aliasing;

enum { X, Y, Z, MASK, ROLES, MAX_OPERANDS = 200 };

typedef struct {
  Operation operation;
  size_t count, terms;  // a table's entry [j][i] is operand j * count + i
  Real c[MAX_OPERANDS];
  size_t operands[ROLES];  // in each role
  size_t place[ROLES][MAX_OPERANDS];
  size_t vectors;  // that the pool must have
  size_t results;
} Call;

const char* name_of(Operation operation);

// With random coefficients. Single operations ignore count, and all but the last two terms.
Call plan_call(Operation operation, size_t count, size_t terms, Aliasing aliasing);

// Through SUNDIALS's generic functions, and so the op table. A test's result is 1 or 0.
SUNErrCode perform(const Call* call, const N_Vector* pool, Real* results);

// Through the exported functions, which unlike the generic ones survive a NULL vector.
SUNErrCode perform_directly(const Call* call, const N_Vector* pool, Real* results);
