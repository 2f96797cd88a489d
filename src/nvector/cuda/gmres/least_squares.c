#include "nvector/cuda/gmres/least_squares.h"

typedef struct {
  GnReal cosine, sine;
} Rotation;

static Rotation rotation_of(const GnLeastSquares* problem, int column) {
  const GnReal* pair = problem->rotations + 2 * (size_t)column;
  return (Rotation){pair[0], pair[1]};
}

GnLeastSquares gn_least_squares(SUNLinearSolverContent_SPGMR memory, GnReal start) {
  // Hes has maxl + 1 arrays of maxl values. The triangle takes all but the last.
  memory->yg[0] = start;
  return (GnLeastSquares){.start = start,
                          .columns = memory->Hes,
                          .rotations = memory->givens,
                          .rhs = memory->yg,
                          .product_norms = memory->Hes[memory->maxl]};
}

void gn_open_column(GnLeastSquares* problem) {
  const int last = problem->count++;
  for (int i = 0; i < last; i++) problem->columns[last][i] = 0;
  problem->open_diagonal = 0;
  problem->open_rhs = problem->rhs[last];
}

// Rotations are linear, so each addition can go through the earlier columns' on its own.
void gn_add_to_column(GnLeastSquares* problem, const GnReal* entries) {
  const int last = problem->count - 1;
  GnReal upper = entries[0];
  for (int i = 0; i < last; i++) {
    const Rotation r = rotation_of(problem, i);
    problem->columns[last][i] += r.cosine * upper + r.sine * entries[i + 1];
    upper = r.cosine * entries[i + 1] - r.sine * upper;
  }
  problem->open_diagonal += upper;
}

GnReal gn_close_column(GnLeastSquares* problem, GnReal below) {
  const size_t last = (size_t)problem->count - 1;
  const GnReal diagonal = GN_MATH(hypot)(problem->open_diagonal, below);
  // A column of zeros must leave the residual as it was.
  const Rotation r = diagonal == 0
                         ? (Rotation){0, 1}
                         : (Rotation){problem->open_diagonal / diagonal, below / diagonal};
  problem->columns[last][last] = diagonal;
  problem->rotations[2 * last] = r.cosine;
  problem->rotations[2 * last + 1] = r.sine;
  problem->rhs[last] = r.cosine * problem->open_rhs;
  problem->rhs[last + 1] = -r.sine * problem->open_rhs;
  return GN_MATH(fabs)(problem->rhs[last + 1]);
}

// Solves with the triangle in place, and returns the sum of |y[j] A V[j]|.
static GnReal back_substitute(const GnLeastSquares* problem, GnReal* y) {
  GnReal sum = 0;
  for (int j = problem->count - 1; j >= 0; j--) {
    const GnReal* column = problem->columns[j];
    const GnReal solved = y[j] / column[j];
    for (int i = 0; i < j; i++) y[i] -= column[i] * solved;
    y[j] = solved;
    sum += GN_MATH(fabs)(solved) * problem->product_norms[j];
  }
  return sum;
}

GnReal gn_minimise(const GnLeastSquares* problem, GnReal* y) {
  for (int j = 0; j < problem->count; j++) y[j] = problem->rhs[j];
  return back_substitute(problem, y);
}

// After the rotations the residual has only its last entry. This undoes them.
void gn_residual_in_basis(const GnLeastSquares* problem, GnReal* coefficients) {
  GnReal lower = problem->rhs[problem->count];
  for (int j = problem->count - 1; j >= 0; j--) {
    const Rotation r = rotation_of(problem, j);
    coefficients[j + 1] = r.cosine * lower;
    lower *= -r.sine;
  }
  coefficients[0] = lower;
}

// With R the triangle, r the present residual and k = count, the last rotation gives
//   V[k] = sine A V R^-1 e[k-1] + cosine r / rhs[k],  where  r = r0 - A V R^-1 rhs.
GnReal gn_cancellation(const GnLeastSquares* problem, GnReal* scratch) {
  const int last = problem->count - 1;
  const Rotation r = rotation_of(problem, last);
  const GnReal share_of_r0 = r.cosine / problem->rhs[last + 1];
  for (int j = 0; j <= last; j++) scratch[j] = -share_of_r0 * problem->rhs[j];
  scratch[last] += r.sine;
  return GN_MATH(fabs)(share_of_r0) * problem->start + back_substitute(problem, scratch);
}
