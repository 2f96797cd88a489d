// Helpers for the tables of opcodes. A table is a macro that applies its argument to each row.
#pragma once

#include "common/portable.h"

// Makes the first column an enumeration.
#define GN_ENUMERATOR(name, ...) name,

// A case label that returns a row's traits. C and C++ spell a struct literal differently, so the
// struct is a variable.
#define GN_TRAITS_CASE(name, Type, ...) \
  case name: {                          \
    const Type traits = {__VA_ARGS__};  \
    return traits;                      \
  }
