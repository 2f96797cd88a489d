#include "picture.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 3, SMALLEST_SIDE = 512 };

#ifdef HAVE_LIBPNG
#include <png.h>

const char picture_format[] = "png";

static bool encode(FILE* file, size_t side, const uint8_t* pixels) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)side,
                     .height = (png_uint_32)side,
                     .format = PNG_FORMAT_RGB};
  return png_image_write_to_stdio(&image, file, 0, pixels, 0, NULL) != 0;
}
#else
const char picture_format[] = "ppm";

static bool encode(FILE* file, size_t side, const uint8_t* pixels) {
  return fprintf(file, "P6\n%zu %zu\n255\n", side, side) > 0 &&
         fwrite(pixels, CHANNELS * side, side, file) == side;
}
#endif

// From navy through teal to pale yellow, for a level from 0 to 1.
static void colour(double level, uint8_t* pixel) {
  static const double stops[][CHANNELS] = {{12, 16, 58}, {24, 146, 150}, {252, 240, 170}};
  const size_t half = level < 0.5 ? 0 : 1;
  const double weight = 2 * level - (double)half;
  for (size_t c = 0; c < CHANNELS; c++)
    pixel[c] = (uint8_t)((1 - weight) * stops[half][c] + weight * stops[half + 1][c]);
}

static void paint(size_t m, const sunrealtype* field, size_t zoom, uint8_t* pixels) {
  double largest = 1e-6;
  for (size_t k = 0; k < m * m; k++) largest = fmax(largest, (double)field[k]);
  const size_t side = m * zoom;
  for (size_t row = 0; row < side; row++) {
    for (size_t column = 0; column < side; column++) {
      const double value = (double)field[row / zoom * m + column / zoom];
      colour(fmax(value, 0) / largest, pixels + CHANNELS * (row * side + column));
    }
  }
}

bool write_picture(const char* path, size_t m, const sunrealtype* field) {
  const size_t zoom = (SMALLEST_SIDE + m - 1) / m;
  const size_t side = m * zoom;
  uint8_t* pixels = malloc(CHANNELS * side * side);
  FILE* file = pixels ? fopen(path, "wb") : NULL;
  bool written = false;
  if (file) {
    paint(m, field, zoom, pixels);
    written = encode(file, side, pixels);
    written = fclose(file) == 0 && written;
  }
  if (!written) perror(path);
  free(pixels);
  return written;
}
