// POLLU, a model of air pollution with 20 species and 25 reactions, in each of many cells. It is
// from J. G. Verwer, "Gauss-Seidel iteration for stiff ODEs from chemical kinetics", SIAM J. Sci.
// Comput. 15 (1994). Concentrations are in ppm and time is in minutes. The rate constants span 15
// orders of magnitude, so it is very stiff.
#pragma once

#include <cuda_runtime.h>
#include <gnomon/blocks.h>
#include <stddef.h>

#include "common/cpu_and_gpu.h"

typedef enum {
  NO2,
  NO,
  O3P,
  O3,
  HO2,
  OH,
  HCHO,
  CO,
  ALD,
  MEO2,
  C2O3,
  CO2,
  PAN,
  CH3O,
  HNO3,
  O1D,
  SO2,
  SO4,
  NO3,
  N2O5,
  SPECIES,
  NONE = SPECIES
} Species;

// The cells of one box, and what is wanted of them.
typedef struct {
  size_t cells;
  GnomonOrder order;
  const sunrealtype* y;
  sunrealtype* rates;     // or NULL
  sunrealtype* jacobian;  // or NULL; the values of a block matrix
} Kinetics;

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t react_on_gpu(Kinetics kinetics, cudaStream_t stream);
#ifdef __cplusplus
}
#endif

CPU_AND_GPU size_t place_of(size_t cells, GnomonOrder order, size_t cell, size_t species) {
  return order == GNOMON_ORDER_BY_CELL ? cell * SPECIES + species : species * cells + cell;
}

// One cell's values. The last entry of each array is for NONE, which spares the reactions a test.
typedef struct {
  sunrealtype y[SPECIES + 1];
  sunrealtype rates[SPECIES + 1];
  sunrealtype* jacobian;
} Cell;

// a + b -> p + q + r, by the law of mass action.
CPU_AND_GPU void react(Cell* cell, double constant, Species a, Species b, Species p, Species q,
                       Species r) {
  const sunrealtype k = (sunrealtype)constant;
  const Species involved[] = {a, b, p, q, r};
  for (size_t n = 0; n < 5; n++) {
    const size_t s = involved[n];
    const sunrealtype gain = n < 2 ? -k : k;
    cell->rates[s] += gain * cell->y[a] * cell->y[b];
    if (cell->jacobian == NULL || s == NONE) continue;
    cell->jacobian[(size_t)a * SPECIES + s] += gain * cell->y[b];
    if (b != NONE) cell->jacobian[(size_t)b * SPECIES + s] += gain * cell->y[a];
  }
}

CPU_AND_GPU void run_mechanism(Cell* c) {
  // clang-format off
  react(c, 0.35,    NO2,  NONE, NO,   O3P,  NONE);
  react(c, 26.6,    NO,   O3,   NO2,  NONE, NONE);
  react(c, 1.23e4,  HO2,  NO,   NO2,  OH,   NONE);
  react(c, 8.6e-4,  HCHO, NONE, HO2,  HO2,  CO);
  react(c, 8.2e-4,  HCHO, NONE, CO,   NONE, NONE);
  react(c, 1.5e4,   HCHO, OH,   HO2,  CO,   NONE);
  react(c, 1.3e-4,  ALD,  NONE, MEO2, HO2,  CO);
  react(c, 2.4e4,   ALD,  OH,   C2O3, NONE, NONE);
  react(c, 1.65e4,  C2O3, NO,   NO2,  MEO2, CO2);
  react(c, 9e3,     C2O3, NO2,  PAN,  NONE, NONE);
  react(c, 0.022,   PAN,  NONE, C2O3, NO2,  NONE);
  react(c, 1.2e4,   MEO2, NO,   CH3O, NO2,  NONE);
  react(c, 1.88,    CH3O, NONE, HCHO, HO2,  NONE);
  react(c, 1.63e4,  NO2,  OH,   HNO3, NONE, NONE);
  react(c, 4.8e6,   O3P,  NONE, O3,   NONE, NONE);
  react(c, 3.5e-4,  O3,   NONE, O1D,  NONE, NONE);
  react(c, 0.0175,  O3,   NONE, O3P,  NONE, NONE);
  react(c, 1e8,     O1D,  NONE, OH,   OH,   NONE);
  react(c, 4.44e11, O1D,  NONE, O3P,  NONE, NONE);
  react(c, 1.24e3,  SO2,  OH,   SO4,  HO2,  NONE);
  react(c, 2.1,     NO3,  NONE, NO,   NONE, NONE);
  react(c, 5.78,    NO3,  NONE, NO2,  O3P,  NONE);
  react(c, 0.0474,  NO2,  O3,   NO3,  NONE, NONE);
  react(c, 1.78e3,  NO3,  NO2,  N2O5, NONE, NONE);
  react(c, 3.12,    N2O5, NONE, NO3,  NO2,  NONE);
  // clang-format on
}

// A Jacobian is added to what its block holds.
CPU_AND_GPU void react_in(size_t index, const Kinetics* kinetics) {
  Cell cell = {{0}, {0}, NULL};
  if (kinetics->jacobian != NULL) cell.jacobian = kinetics->jacobian + index * SPECIES * SPECIES;
  for (size_t s = 0; s < SPECIES; s++)
    cell.y[s] = kinetics->y[place_of(kinetics->cells, kinetics->order, index, s)];
  cell.y[NONE] = 1;
  run_mechanism(&cell);
  for (size_t s = 0; kinetics->rates != NULL && s < SPECIES; s++)
    kinetics->rates[place_of(kinetics->cells, kinetics->order, index, s)] = cell.rates[s];
}
