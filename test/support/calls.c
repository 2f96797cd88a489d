#include "support/calls.h"

#include "support/vectors.h"

typedef enum { NONE, ONE, EACH, TABLE } Many;

static const struct {
  const char* name;
  Many operands[ROLES];
  Many results;
} shapes[OPERATIONS] = {
    [LINEAR_SUM] = {"LinearSum", {ONE, ONE, ONE, NONE}, NONE},
    [CONST] = {"Const", {NONE, NONE, ONE, NONE}, NONE},
    [PROD] = {"Prod", {ONE, ONE, ONE, NONE}, NONE},
    [DIV] = {"Div", {ONE, ONE, ONE, NONE}, NONE},
    [SCALE] = {"Scale", {ONE, NONE, ONE, NONE}, NONE},
    [ABS] = {"Abs", {ONE, NONE, ONE, NONE}, NONE},
    [INV] = {"Inv", {ONE, NONE, ONE, NONE}, NONE},
    [ADD_CONST] = {"AddConst", {ONE, NONE, ONE, NONE}, NONE},
    [COMPARE] = {"Compare", {ONE, NONE, ONE, NONE}, NONE},
    [DOT_PROD] = {"DotProd", {ONE, ONE, NONE, NONE}, ONE},
    [MAX_NORM] = {"MaxNorm", {ONE, NONE, NONE, NONE}, ONE},
    [MIN] = {"Min", {ONE, NONE, NONE, NONE}, ONE},
    [L1_NORM] = {"L1Norm", {ONE, NONE, NONE, NONE}, ONE},
    [WSQR_SUM] = {"WSqrSumLocal", {ONE, ONE, NONE, NONE}, ONE},
    [WSQR_SUM_MASK] = {"WSqrSumMaskLocal", {ONE, ONE, NONE, ONE}, ONE},
    [WRMS_NORM] = {"WrmsNorm", {ONE, ONE, NONE, NONE}, ONE},
    [WRMS_NORM_MASK] = {"WrmsNormMask", {ONE, ONE, NONE, ONE}, ONE},
    [WL2_NORM] = {"WL2Norm", {ONE, ONE, NONE, NONE}, ONE},
    [MIN_QUOTIENT] = {"MinQuotient", {ONE, ONE, NONE, NONE}, ONE},
    [INV_TEST] = {"InvTest", {ONE, NONE, ONE, NONE}, ONE},
    [CONSTR_MASK] = {"ConstrMask", {ONE, ONE, ONE, NONE}, ONE},
    [LINEAR_COMBINATION] = {"LinearCombination", {EACH, NONE, ONE, NONE}, NONE},
    [SCALE_ADD_MULTI] = {"ScaleAddMulti", {ONE, EACH, EACH, NONE}, NONE},
    [DOT_PROD_MULTI] = {"DotProdMulti", {ONE, EACH, NONE, NONE}, EACH},
    [LINEAR_SUM_ARRAY] = {"LinearSumVectorArray", {EACH, EACH, EACH, NONE}, NONE},
    [SCALE_ARRAY] = {"ScaleVectorArray", {EACH, NONE, EACH, NONE}, NONE},
    [CONST_ARRAY] = {"ConstVectorArray", {NONE, NONE, EACH, NONE}, NONE},
    [WRMS_NORM_ARRAY] = {"WrmsNormVectorArray", {EACH, EACH, NONE, NONE}, EACH},
    [WRMS_NORM_MASK_ARRAY] = {"WrmsNormMaskVectorArray", {EACH, EACH, NONE, ONE}, EACH},
    [SCALE_ADD_MULTI_ARRAY] = {"ScaleAddMultiVectorArray", {EACH, TABLE, TABLE, NONE}, NONE},
    [LINEAR_COMBINATION_ARRAY] = {"LinearCombinationVectorArray", {TABLE, NONE, EACH, NONE}, NONE}};

const char* name_of(Operation operation) { return shapes[operation].name; }

static size_t how_many(Many many, const Call* call) {
  const size_t numbers[] = {0, 1, call->count, call->count * call->terms};
  CHECK_LE(numbers[many], MAX_OPERANDS);
  return numbers[many];
}

// to[j + shift] becomes from[j], as far as both lists go.
static void alias(Call* call, int to, int from, size_t shift) {
  for (size_t j = 0; j + shift < call->operands[to] && j < call->operands[from]; j++)
    call->place[to][j + shift] = call->place[from][j];
}

Call plan_call(Operation operation, size_t count, size_t terms, Aliasing aliasing) {
  enum { FEW = 5 };
  Call call = {
      .operation = operation, .count = operation < FIRST_FUSED ? 1 : count, .terms = terms};
  call.results = how_many(shapes[operation].results, &call);
  for (size_t j = 0; j < MAX_OPERANDS; j++) call.c[j] = random_value();
  for (int role = 0; role < ROLES; role++) {
    call.operands[role] = how_many(shapes[operation].operands[role], &call);
    for (size_t j = 0; j < call.operands[role]; j++)
      call.place[role][j] = aliasing == AT_RANDOM      ? random_below(FEW)
                            : aliasing == ALL_THE_SAME ? 0
                                                       : call.vectors++;
  }
  if (aliasing == AT_RANDOM) call.vectors = FEW;
  if (aliasing == ALL_THE_SAME) call.vectors = 1;
  if (aliasing == Z_IS_X || aliasing == RUNNING_SUM) alias(&call, Z, X, 0);
  if (aliasing == Z_IS_Y) alias(&call, Z, Y, 0);
  if (aliasing == RUNNING_SUM) alias(&call, Y, Z, 1);
  return call;
}

// A call as the functions take it.
typedef struct {
  int count, terms;
  Real c[MAX_OPERANDS];
  N_Vector list[ROLES][MAX_OPERANDS];
  N_Vector* table[ROLES][MAX_OPERANDS];
} Arguments;

static void resolve(const Call* call, const N_Vector* pool, Arguments* arguments) {
  *arguments = (Arguments){.count = (int)call->count, .terms = (int)call->terms};
  for (size_t j = 0; j < MAX_OPERANDS; j++) arguments->c[j] = call->c[j];
  for (int role = 0; role < ROLES; role++) {
    for (size_t j = 0; j < call->operands[role]; j++)
      arguments->list[role][j] = pool[call->place[role][j]];
    for (size_t j = 0; j < call->terms && j * call->count < MAX_OPERANDS; j++)
      arguments->table[role][j] = &arguments->list[role][j * call->count];
  }
}

#define PERFORM perform
#define N_V(name) N_V##name
#include "support/perform.h"

#define PERFORM perform_directly
#define N_V(name) N_V##name##_Cuda
#include "support/perform.h"
