// The command line, which all the benchmark programs share.
#pragma once

#include <stdbool.h>

#include "race.h"

enum { MAX_LENGTHS = 16, MAX_LIBRARIES = 16 };

typedef struct {
  size_t lengths[MAX_LENGTHS];
  size_t length_count;
  Pace pace;
  const char *cases, *without;  // extended regular expressions, or NULL
  const char* csv;
  char* libraries[MAX_LIBRARIES];  // each NAME=PATH
  size_t library_count;
} Options;

// Ends the program, with status 2, if the command line is bad.
Options read_options(int argc, char** argv, const char* default_lengths);

bool wants_case(const Options* options, const char* name);
bool wants_contender(const Options* options, const char* name);
