// The vectors under test. A contender is a library and a choice of its settings. Once made, its
// vectors are used through SUNDIALS's generic functions alone.
#pragma once

#include "machine.h"
#include "options.h"

// What a case exercises. A contender takes part where its settings make a difference.
enum { ANY = 1, FUSED = 2, REDUCES = 4, SUMS = 8, SOLVE = 16, SEQUENCE = 32 };

typedef struct {
  N_Vector (*create)(sunindextype length, SUNContext context);
  N_Vector (*wrap)(sunindextype length, Real* host, Real* device, SUNContext context);
  SUNErrCode (*enable_fused)(N_Vector v, sunbooleantype on);
  SUNErrCode (*set_deferred)(N_Vector v, sunbooleantype on);  // NULL unless it is a Gnomon
  Real* (*borrow)(N_Vector v);  // NULL unless it is a Gnomon that has it
} Library;

typedef struct {
  char name[64];
  const Library* maker;
  unsigned differs_in;
  bool unfused, deferred;
  bool ordinary_getters;  // its callbacks do not borrow
  bool low_sync_gmres;
  GnomonSums sums;
  GnomonBlockAlgorithm block_algorithm;
  GnomonGridAlgorithm grid_algorithm;
} Contender;

// The one that this program is linked to, and the reference for results.
extern const Library gnomon, serial;

typedef struct {
  size_t count;
  Contender each[MAX_TRIALS];
} Contenders;

// Gnomon with its defaults comes first.
void list_contenders(const Options* options, Contenders* contenders);

// How the contender's callbacks get at a vector's array.
typedef Real* Getter(N_Vector v);
Getter* getter_of(const Contender* contender);

void apply_settings(const Contender* contender, N_Vector v);
