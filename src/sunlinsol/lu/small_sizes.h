#pragma once

// Calls function(rows, ...), with `rows` as a constant if it is small. The loops over so few rows
// cost more than their arithmetic, unless the compiler can unroll them.
#define GN_WITH_CONSTANT_IF_SMALL(function, rows, ...) \
  switch (rows) {                                      \
  case 1: function(1, __VA_ARGS__); break;             \
  case 2: function(2, __VA_ARGS__); break;             \
  case 3: function(3, __VA_ARGS__); break;             \
  case 4: function(4, __VA_ARGS__); break;             \
  case 5: function(5, __VA_ARGS__); break;             \
  case 6: function(6, __VA_ARGS__); break;             \
  case 7: function(7, __VA_ARGS__); break;             \
  case 8: function(8, __VA_ARGS__); break;             \
  case 9: function(9, __VA_ARGS__); break;             \
  case 10: function(10, __VA_ARGS__); break;           \
  case 11: function(11, __VA_ARGS__); break;           \
  case 12: function(12, __VA_ARGS__); break;           \
  default: function(rows, __VA_ARGS__);                \
  }
