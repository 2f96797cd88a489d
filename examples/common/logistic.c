#include "common/logistic.h"

#include <math.h>

static const double growth = 1.5;     // r
static const double crowding = 0.75;  // c

int logistic_rhs(sunrealtype t, N_Vector y, N_Vector rate, void* user_data) {
  (void)t, (void)user_data;
  N_VProd(y, y, rate);
  N_VLinearSum((sunrealtype)growth, y, (sunrealtype)-crowding, rate, rate);
  return 0;
}

void logistic_jacobian_times(N_Vector y, N_Vector v, N_Vector product) {
  N_VProd(y, v, product);
  N_VLinearSum((sunrealtype)growth, v, (sunrealtype)(-2 * crowding), product, product);
}

double logistic_initial(size_t i) { return 0.1 + (double)(i % 101) / 100; }

// At the end, 1 / y = fading / y(0) + c * rising.
static double fading(void) { return exp(-growth * LOGISTIC_END); }
static double rising(void) { return (1 - fading()) / growth; }

double logistic_final(size_t i) {
  return 1 / (fading() / logistic_initial(i) + crowding * rising());
}

// A derivative of y, from that of 1 / y.
static double from_inverse(size_t i, double derivative) {
  return -pow(logistic_final(i), 2) * derivative;
}

double logistic_by_growth(size_t i) {
  const double of_fading = -LOGISTIC_END * fading();
  const double of_rising = -(of_fading + rising()) / growth;
  return from_inverse(i, of_fading / logistic_initial(i) + crowding * of_rising);
}

double logistic_by_crowding(size_t i) { return from_inverse(i, rising()); }

double logistic_by_initial(size_t i) {
  return from_inverse(i, -fading() / pow(logistic_initial(i), 2));
}
