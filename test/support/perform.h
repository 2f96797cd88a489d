// The body of perform and perform_directly, which calls.c includes once for each.

SUNErrCode PERFORM(const Call* call, const N_Vector* pool, Real* results) {
  Arguments a;
  resolve(call, pool, &a);
  N_Vector* x = a.list[X];
  N_Vector* y = a.list[Y];
  N_Vector* z = a.list[Z];
  N_Vector mask = a.list[MASK][0];

  switch (call->operation) {
  case LINEAR_SUM: N_V(LinearSum)(a.c[0], *x, a.c[1], *y, *z); break;
  case CONST: N_V(Const)(a.c[0], *z); break;
  case PROD: N_V(Prod)(*x, *y, *z); break;
  case DIV: N_V(Div)(*x, *y, *z); break;
  case SCALE: N_V(Scale)(a.c[0], *x, *z); break;
  case ABS: N_V(Abs)(*x, *z); break;
  case INV: N_V(Inv)(*x, *z); break;
  case ADD_CONST: N_V(AddConst)(*x, a.c[0], *z); break;
  case COMPARE: N_V(Compare)(a.c[0], *x, *z); break;
  case DOT_PROD: *results = N_V(DotProd)(*x, *y); break;
  case MAX_NORM: *results = N_V(MaxNorm)(*x); break;
  case MIN: *results = N_V(Min)(*x); break;
  case L1_NORM: *results = N_V(L1Norm)(*x); break;
  case WSQR_SUM: *results = N_V(WSqrSumLocal)(*x, *y); break;
  case WSQR_SUM_MASK: *results = N_V(WSqrSumMaskLocal)(*x, *y, mask); break;
  case WRMS_NORM: *results = N_V(WrmsNorm)(*x, *y); break;
  case WRMS_NORM_MASK: *results = N_V(WrmsNormMask)(*x, *y, mask); break;
  case WL2_NORM: *results = N_V(WL2Norm)(*x, *y); break;
  case MIN_QUOTIENT: *results = N_V(MinQuotient)(*x, *y); break;
  case INV_TEST: *results = (Real)N_V(InvTest)(*x, *z); break;
  case CONSTR_MASK: *results = (Real)N_V(ConstrMask)(*x, *y, *z); break;
  case LINEAR_COMBINATION: return N_V(LinearCombination)(a.count, a.c, x, *z);
  case SCALE_ADD_MULTI: return N_V(ScaleAddMulti)(a.count, a.c, *x, y, z);
  case DOT_PROD_MULTI: return N_V(DotProdMulti)(a.count, *x, y, results);
  case LINEAR_SUM_ARRAY: return N_V(LinearSumVectorArray)(a.count, a.c[0], x, a.c[1], y, z);
  case SCALE_ARRAY: return N_V(ScaleVectorArray)(a.count, a.c, x, z);
  case CONST_ARRAY: return N_V(ConstVectorArray)(a.count, a.c[0], z);
  case WRMS_NORM_ARRAY: return N_V(WrmsNormVectorArray)(a.count, x, y, results);
  case WRMS_NORM_MASK_ARRAY: return N_V(WrmsNormMaskVectorArray)(a.count, x, y, mask, results);
  case SCALE_ADD_MULTI_ARRAY:
    return N_V(ScaleAddMultiVectorArray)(a.count, a.terms, a.c, x, a.table[Y], a.table[Z]);
  case LINEAR_COMBINATION_ARRAY:
    return N_V(LinearCombinationVectorArray)(a.count, a.terms, a.c, a.table[X], z);
  case OPERATIONS: FAIL("not an operation");
  }
  return SUN_SUCCESS;
}

#undef PERFORM
#undef N_V
