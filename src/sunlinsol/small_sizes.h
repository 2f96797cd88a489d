#pragma once

// Calls function(rows, ...), with `rows` as a constant if it is small. The loops over so few rows
// cost more than their arithmetic, unless the compiler can unroll them.
#define GN_WITH_CONSTANT_IF_SMALL(function, rows, ...) \
  switch (rows) {                                      \
  case 1: function(1, __VA_ARGS__); break;             \
  case 2: function(2, __VA_ARGS__); break;             \
  case 3: function(3, __VA_ARGS__); break;             \
  case 4: function(4, __VA_ARGS__); break;             \
  default: function(rows, __VA_ARGS__);                \
  }
