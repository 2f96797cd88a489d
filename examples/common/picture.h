#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

// "png" if libpng was found at build time, else "ppm".
extern const char picture_format[];

// Draws an m x m field, from dark at 0 to light at its largest value. Says why if it fails.
bool write_picture(const char* path, size_t m, const sunrealtype* field);
