// A flame that a vortex winds up in the unit square. Fuel burns where it meets product, by way of a
// radical that lives for ten microseconds, which makes the chemistry stiff:
//
//   fuel + product -> radical + product        radical -> product
//
// All three species are carried by the flow, with upwind differences, and diffuse. Nothing crosses
// the walls. The formulas use only arithmetic, so the CPU and the GPU round alike.
#pragma once

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

#include "common/cpu_and_gpu.h"

enum { FUEL, RADICAL, PRODUCT, SPECIES };

// Some consecutive rows of a grid of side x side cells, with a cell's species next to each other.
typedef struct {
  size_t side, first_row, rows;
  bool reacts, moves;  // the terms to include
  const sunrealtype* y;
  const sunrealtype* halo;  // the row before these, and then the row after
  sunrealtype* rates;
} Strip;

CPU_AND_GPU sunrealtype centre_of(const Strip* strip, size_t line) {
  return ((sunrealtype)line + SUN_RCONST(0.5)) / (sunrealtype)strip->side;
}

// The flow's stream function is proportional to bump(x) bump(y), with bump(s) = (s (1 - s))^2.
CPU_AND_GPU sunrealtype bump(sunrealtype s) { return s * (1 - s) * s * (1 - s); }
CPU_AND_GPU sunrealtype slope_of_bump(sunrealtype s) { return 2 * s * (1 - s) * (1 - 2 * s); }

// Advection and diffusion along one axis.
CPU_AND_GPU sunrealtype transport(const Strip* strip, sunrealtype speed, sunrealtype before,
                                  sunrealtype here, sunrealtype after) {
  const sunrealtype diffusivity = SUN_RCONST(1e-4);
  const sunrealtype side = (sunrealtype)strip->side;
  return side * (diffusivity * side * (before - 2 * here + after) -
                 speed * (speed > 0 ? here - before : after - here));
}

// `at` is a value of the strip.
CPU_AND_GPU sunrealtype transport_of(const Strip* strip, size_t at) {
  const size_t row_length = strip->side * SPECIES;
  const size_t row = at / row_length;
  const size_t column = at % row_length / SPECIES;
  const sunrealtype* y = strip->y;
  sunrealtype above = row > 0 ? y[at - row_length] : strip->halo[at];
  sunrealtype below =
      row + 1 < strip->rows ? y[at + row_length] : strip->halo[row_length + at % row_length];
  if (strip->first_row + row == 0) above = y[at];
  if (strip->first_row + row + 1 == strip->side) below = y[at];
  const sunrealtype left = y[column > 0 ? at - SPECIES : at];
  const sunrealtype right = y[column + 1 < strip->side ? at + SPECIES : at];

  const sunrealtype swirl = 100;
  const sunrealtype across = centre_of(strip, column);
  const sunrealtype down = centre_of(strip, strip->first_row + row);
  return transport(strip, swirl * bump(across) * slope_of_bump(down), left, y[at], right) +
         transport(strip, -swirl * slope_of_bump(across) * bump(down), above, y[at], below);
}

CPU_AND_GPU void find_rates(const Strip* strip, size_t cell) {
  const sunrealtype* y = strip->y + cell * SPECIES;
  const sunrealtype ignition = strip->reacts ? 3 * y[FUEL] * y[PRODUCT] : 0;
  const sunrealtype burning = strip->reacts ? 100000 * y[RADICAL] : 0;
  const sunrealtype chemistry[SPECIES] = {-ignition, ignition - burning, burning};
  for (size_t s = 0; s < SPECIES; s++) {
    const size_t at = cell * SPECIES + s;
    strip->rates[at] = chemistry[s] + (strip->moves ? transport_of(strip, at) : 0);
  }
}

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    rates_on_gpu(Strip strip, cudaStream_t stream);
