#pragma once

#include "nvector/cuda/ir/work.h"

// A step that passes values to the next in registers. Without x it takes the previous link's result
// or x; without y, that result; without z, it stores nothing.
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
