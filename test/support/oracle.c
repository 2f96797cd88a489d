#include "support/oracle.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "the oracle needs a wider type than double");

typedef long double Wide;

// Half an ulp, with 1% more for the oracle's own roundings and for second-order terms.
static const Wide roundoff = 0.505L * (Wide)SUN_UNIT_ROUNDOFF;
// The spacing of subnormals, where errors are absolute.
static const Wide tiny = (Wide)SUN_SMALL_REAL * (Wide)SUN_UNIT_ROUNDOFF;
static const Wide big = (Wide)SUN_BIG_REAL;

static Expected exactly(Wide value) { return (Expected){value, 0}; }

// One more rounding to Real.
static Expected rounded(Wide value, Wide slack) {
  if (!isfinite((Real)value)) return exactly((Wide)(Real)value);
  return (Expected){value, slack + roundoff * (fabsl(value) + slack) + tiny};
}

bool agrees(Real actual, Expected expected) {
  if (isinf(expected.slack)) return true;
  if (isnan(expected.value)) return isnan(actual);
  return (Wide)actual == expected.value || fabsl((Wide)actual - expected.value) <= expected.slack;
}

// ---- Operations that write vectors

static Expected scaled(Real a, Expected x) {
  return a == 1 ? x : rounded((Wide)a * x.value, fabsl((Wide)a) * x.slack);
}

// Two roundings: b y, and the whole. The oracle's own rounding of a x matters where the terms
// cancel.
static Expected linear_sum(Real a, Expected x, Real b, Expected y) {
  if (b == -a && a != 0)  // a difference quotient subtracts first
    return scaled(a, rounded(x.value - y.value, x.slack + y.slack));
  const Expected second = scaled(b, y);
  const Wide first = (Wide)a * x.value;
  return rounded(first + second.value,
                 fabsl((Wide)a) * x.slack + second.slack + LDBL_EPSILON * fabsl(first));
}

static bool breaks_constraint(Wide c, Wide x) {
  if (c > 1.5L) return x <= 0;
  if (c > 0.5L) return x < 0;
  if (c < -1.5L) return x >= 0;
  return c < -0.5L && x > 0;
}

// One element of every vector.
typedef struct {
  const Call* call;
  Expected* const* pool;
  size_t index;
} Slice;

static Expected* at(Slice slice, int role, size_t j) {
  return &slice.pool[slice.call->place[role][j]][slice.index];
}

static Wide value_at(Slice slice, int role, size_t j) {
  return slice.call->operands[role] > 0 ? at(slice, role, j)->value : 0;
}

// z = the sum of c[j] x[first + j * stride], built up in z itself.
static void combine(Slice s, size_t terms, size_t first, size_t stride, Expected* z) {
  *z = scaled(s.call->c[0], *at(s, X, first));
  for (size_t j = 1; j < terms; j++)
    *z = linear_sum(s.call->c[j], *at(s, X, first + j * stride), 1, *z);
}

// Entry i of the call. Entries take effect in order, as in the loops that SUNDIALS falls back on.
static void write_entry(Slice s, size_t i) {
  const Call* call = s.call;
  const Real* c = call->c;
  const Wide x = value_at(s, X, 0);
  const Wide y = value_at(s, Y, 0);
  Expected* z = at(s, Z, call->operands[Z] > 1 ? i : 0);
  switch (call->operation) {
  case LINEAR_SUM:
  case LINEAR_SUM_ARRAY: *z = linear_sum(c[0], *at(s, X, i), c[1], *at(s, Y, i)); break;
  case CONST:
  case CONST_ARRAY: *z = exactly((Wide)c[0]); break;
  case SCALE:
  case SCALE_ARRAY: *z = scaled(c[i], *at(s, X, i)); break;
  case PROD: *z = rounded(x * y, 0); break;
  case DIV: *z = rounded(x / y, 0); break;
  case ABS: *z = exactly(fabsl(x)); break;
  case INV: *z = rounded(1 / x, 0); break;
  case ADD_CONST: *z = rounded(x + (Wide)c[0], 0); break;
  case COMPARE: *z = exactly(fabsl(x) >= (Wide)c[0]); break;
  case INV_TEST: *z = x == 0 ? *z : rounded(1 / x, 0); break;
  case CONSTR_MASK: *z = exactly(breaks_constraint(x, y)); break;
  case SCALE_ADD_MULTI: *z = linear_sum(c[i], *at(s, X, 0), 1, *at(s, Y, i)); break;
  case LINEAR_COMBINATION:
    if (i == 0) combine(s, call->count, 0, 1, z);
    break;
  case LINEAR_COMBINATION_ARRAY: combine(s, call->terms, i, call->count, z); break;
  case SCALE_ADD_MULTI_ARRAY:
    for (size_t j = 0, k = i; j < call->terms; j++, k += call->count)
      *at(s, Z, k) = linear_sum(c[j], *at(s, X, i), 1, *at(s, Y, k));
    break;
  default: FAIL("%s writes no vector", name_of(call->operation));
  }
}

// ---- Operations that give numbers

static Wide term(Slice s, size_t j) {
  const Operation operation = s.call->operation;
  const Wide x = value_at(s, X, operation == DOT_PROD_MULTI ? 0 : j);
  const Wide y = value_at(s, Y, j);
  if (operation == L1_NORM) return fabsl(x);
  if (operation == DOT_PROD || operation == DOT_PROD_MULTI) return x * y;
  const bool counts = s.call->operands[MASK] == 0 || value_at(s, MASK, 0) > 0;
  return counts ? (x * y) * (x * y) : 0;
}

// A term passes through `depth` roundings, and a square through two more, since x w is rounded.
static Expected sum(Slice s, size_t j, size_t length, size_t depth) {
  Wide total = 0;
  Wide lost = 0;  // Kahan's correction, which keeps the oracle's own error from growing with length
  Wide magnitude = 0;
  Wide nonfinite = 0;
  for (s.index = 0; s.index < length; s.index++) {
    const Wide value = term(s, j);
    if (!isfinite(value)) {
      nonfinite += value;
      continue;
    }
    const Wide next = total + (value - lost);
    lost = (next - total) - (value - lost);
    total = next;
    magnitude += fabsl(value);
  }
  if (isnan(nonfinite)) return exactly(nonfinite);
  if (magnitude > big) return (Expected){total, HUGE_VALL};  // the order decides what overflows
  if (isinf(nonfinite)) return exactly(nonfinite);
  return (Expected){total, (Wide)(depth + 2) * roundoff * magnitude + (Wide)length * tiny};
}

static Expected root(Expected square) {
  if (!isfinite(square.value) || isinf(square.slack)) return square;
  const Wide value = sqrtl(square.value);
  return rounded(value, fmaxl(sqrtl(square.value + square.slack) - value,
                              value - sqrtl(fmaxl(square.value - square.slack, 0))));
}

static Expected root_mean(Expected total, size_t length) {
  if (length == 0 || isinf(total.slack)) return total;
  const Wide n = (Wide)(Real)length;
  return root(rounded(total.value / n, total.slack / n));
}

// The maximum norm and the tests are minima too, of -|x| and of 1 or 0.
static Wide candidate(Slice s) {
  const Wide x = value_at(s, X, 0);
  const Wide y = value_at(s, Y, 0);
  switch (s.call->operation) {
  case MAX_NORM: return -fabsl(x);
  case MIN_QUOTIENT: return y == 0 ? big : x / y;
  case INV_TEST: return x != 0;
  case CONSTR_MASK: return !breaks_constraint(x, y);
  default: return x;
  }
}

static Wide least(Slice s, size_t length, Wide so_far) {
  for (s.index = 0; s.index < length; s.index++) {
    const Wide value = candidate(s);
    if (isnan(value)) return value;
    if (value < so_far) so_far = value;
  }
  return so_far;
}

static Expected result(Slice s, size_t j, size_t length, size_t depth) {
  switch (s.call->operation) {
  case MAX_NORM: return exactly(-least(s, length, 0));
  case MIN: return exactly(least(s, length, length == 0 ? big : (Wide)INFINITY));
  case MIN_QUOTIENT: return rounded(least(s, length, big), 0);
  case INV_TEST:
  case CONSTR_MASK: return exactly(least(s, length, 1));
  case WL2_NORM: return root(sum(s, j, length, depth));
  case WRMS_NORM:
  case WRMS_NORM_MASK:
  case WRMS_NORM_ARRAY:
  case WRMS_NORM_MASK_ARRAY: return root_mean(sum(s, j, length, depth), length);
  default: return sum(s, j, length, depth);
  }
}

void predict(const Call* call, Expected* const* pool, size_t length, size_t depth,
             Expected* results) {
  Slice slice = {call, pool, 0};
  for (size_t j = 0; j < call->results; j++) results[j] = result(slice, j, length, depth);
  for (; slice.index < length && call->operands[Z] > 0; slice.index++)
    for (size_t i = 0; i < call->count; i++) write_entry(slice, i);
}
