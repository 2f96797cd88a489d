// A checkpoint file: a header, then the bytes of N_VBufPack, both in this machine's byte order.
// Each function says why if it fails.
#pragma once

#include <stdbool.h>
#include <sundials/sundials_nvector.h>

bool write_checkpoint(const char* path, sunrealtype t, N_Vector y);

// y must have the length and precision that the file was written with.
bool read_checkpoint(const char* path, sunrealtype* t, N_Vector y);
