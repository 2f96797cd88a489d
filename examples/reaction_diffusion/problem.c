#include "problem.h"

#include <math.h>

// Pure u, with a few drops of v.
void set_initial_state(size_t m, sunrealtype* y) {
  static const double drops[][2] = {
      {0.25, 0.3}, {0.4, 0.42}, {0.7, 0.25}, {0.3, 0.75}, {0.72, 0.68}};
  const double radius = 0.05;
  for (size_t j = 0; j < m; j++) {
    for (size_t i = 0; i < m; i++) {
      double depth = 0;
      for (size_t d = 0; d < sizeof drops / sizeof drops[0]; d++) {
        const double dx = (double)i / (double)m - drops[d][0];
        const double dy = (double)j / (double)m - drops[d][1];
        depth += exp(-(dx * dx + dy * dy) / (radius * radius));
      }
      y[j * m + i] = (sunrealtype)(1 - 0.5 * depth);
      y[j * m + i + m * m] = (sunrealtype)(0.25 * depth);
    }
  }
}

void rates_on_cpu(size_t m, const sunrealtype* y, sunrealtype* rates) {
  for (size_t j = 0; j < m; j++)
    for (size_t i = 0; i < m; i++) rates_at(m, y, i, j, rates);
}
