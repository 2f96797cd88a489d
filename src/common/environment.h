// Reading Gnomon's environment variables.
#pragma once

#include <sundials/sundials_context.h>

#include "common/portable.h"

typedef struct {
  const char* word;
  int value;
} GnSpelling;

typedef struct {
  const char* name;
  const char* advice;           // the main spellings, for the error message
  const GnSpelling* spellings;  // ends with a NULL word; the first has the default value
} GnVariable;

// Letter case and surrounding white space are ignored, and an empty value counts as unset. Returns
// false, after reporting, if the value is none of the spellings.
bool gn_read_variable(const GnVariable* variable, SUNContext sunctx, const char* function,
                      int* value);
