// The small problem of one GMRES cycle: the y that minimises |start e0 - H y|, where column j of
// the Hessenberg matrix H has the product A V[j] in terms of the basis V. Givens rotations turn H
// into a triangle as it grows. It touches no vector.
#pragma once

#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/portable.h"

// The arrays are SPGMR's own, so a solve of any depth allocates nothing.
typedef struct {
  int count;              // of columns
  GnReal start;           // the norm of the first residual
  GnReal** columns;       // of the triangle
  GnReal* rotations;      // a cosine and a sine for each column
  GnReal* rhs;            // start e0, rotated
  GnReal* product_norms;  // |A V[j]|, which the caller sets

  // The last column's diagonal entry and its entry of rhs, before that column's own rotation.
  GnReal open_diagonal, open_rhs;
} GnLeastSquares;

GnLeastSquares gn_least_squares(SUNLinearSolverContent_SPGMR memory, GnReal start);

// Appends a column of zeros.
void gn_open_column(GnLeastSquares* problem);

// Adds `count` entries to the last column of H, from its top to its diagonal.
void gn_add_to_column(GnLeastSquares* problem, const GnReal* entries);

// Sets the entry below that diagonal, and returns the norm of the residual. The column may still be
// added to, and closed again.
GnReal gn_close_column(GnLeastSquares* problem, GnReal below);

static inline bool gn_is_singular(const GnLeastSquares* problem) {
  return problem->columns[problem->count - 1][problem->count - 1] == 0;
}

// Stores `count` values in y. Returns the sum of |y[j] A V[j]|, to which the rounding error of the
// true residual is proportional.
GnReal gn_minimise(const GnLeastSquares* problem, GnReal* y);

// Stores the residual's `count` + 1 coefficients in the basis.
void gn_residual_in_basis(const GnLeastSquares* problem, GnReal* coefficients);

// The newest basis vector has norm 1, and is a combination of the first residual and the products.
// Returns the sum of the norms of those terms, which is large if they nearly cancel. The residual
// must not be 0, and `scratch` has room for `count` values.
GnReal gn_cancellation(const GnLeastSquares* problem, GnReal* scratch);
