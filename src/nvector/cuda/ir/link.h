#pragma once

#include "nvector/cuda/ir/work.h"

// One step of a chain, in which values pass from step to step in registers.
//   - If x is NULL, it is the previous link's result (with x_is_result) or the previous link's x.
//   - If y is NULL, it is the previous link's result.
//   - If z is NULL, nothing is stored.
typedef struct {
  GnMapOp op;
  bool x_is_result;
  GnReal a, b;
  const GnReal *x, *y;
  GnReal* z;
} GnLink;

// The link for `step`, given the step before it in the same chain, if any.
static inline GnLink gn_link_after(const GnStep* previous, const GnStep* step) {
  GnLink link = {step->op, false, step->a, step->b, step->x, step->y, step->z};
  if (previous == NULL) return link;
  link.x_is_result = step->x == previous->z;
  if (link.x_is_result || step->x == previous->x) link.x = NULL;
  if (step->y == previous->z) link.y = NULL;
  return link;
}
