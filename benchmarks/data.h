// The random vectors of one length. All contenders work on these very arrays, so that none is
// luckier than another with pages or alignment.
#pragma once

#include "cases.h"

typedef struct {
  size_t length;
  size_t first;   // where they begin in the random sequence
  N_Vector root;  // without arrays: the others are clones, which Gnomon may defer
  size_t inputs, outputs;
  Operands operands;
} Data;

// Makes sure that there are this many vectors. Returns NULL, or why there is no room for them.
// They have host arrays too, for the serial vector that checks every result.
const char* grow_data(Data* data, size_t inputs, size_t outputs);
void free_data(Data* data);

// Another library's vectors over the arrays that a case uses.
Operands wrap_data(const Data* data, const Case* c, const Library* library);
void free_operands(Operands* operands);
