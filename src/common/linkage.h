// Functions that Gnomon's other libraries call in libsundials_nveccuda. No installed header
// declares them, and they may change with any release.
#pragma once

#include <gnomon/gnomon.h>

#define GN_STRING(token) #token
#define GN_RELEASE(major, minor, patch) GN_STRING(major) "_" GN_STRING(minor) "_" GN_STRING(patch)

// Goes after the function's declaration. The symbol gets a prefix that names the release, so that
// it cannot clash with a program's own, and so that libraries of different releases refuse to link.
#define GN_INTERNAL_EXPORT(function)                                                \
  __asm__("gnomon_internal_" GN_RELEASE(GNOMON_VERSION_MAJOR, GNOMON_VERSION_MINOR, \
                                        GNOMON_VERSION_PATCH) "_" #function) GNOMON_EXPORT
