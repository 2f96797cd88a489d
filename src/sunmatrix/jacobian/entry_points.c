// The Jacobian functions that solvers are given.
//
// SUNDIALS does not tell such a function which solver calls it, and the matrix knows only the
// latest solver that it was attached to. So each attachment takes the next of several copies of the
// function. An earlier solver then calls a different copy, and is refused.
#include "sunmatrix/jacobian/jacobian.h"

// clang-format off
#define FOR_EACH_ENTRY(X)                                                                   \
  X(0)  X(1)  X(2)  X(3)  X(4)  X(5)  X(6)  X(7)  X(8)  X(9)  X(10) X(11) X(12) X(13) X(14) \
  X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) \
  X(30) X(31)
// clang-format on

// The solver's own f goes unused. Its three work vectors are a, b and c, or only a and b.
#define LENT(a, b, c) .work = {[GN_INCREMENT] = (a), [GN_NEAR_Y] = (b), [GN_NEAR_F] = (c)}

#define DEFINE_ENTRY(k)                                                                            \
  static int ode_##k(GnReal t, N_Vector y, N_Vector f, SUNMatrix J, void* data, N_Vector a,        \
                     N_Vector b, N_Vector c) {                                                     \
    (void)f;                                                                                       \
    return gn_serve_solver(                                                                        \
        k, J,                                                                                      \
        (GnPoint){.function.user_data = data, .kind = GN_ODE, .t = t, .y = y, LENT(a, b, c)});     \
  }                                                                                                \
  static int backward_##k(GnReal t, N_Vector forward, N_Vector y, N_Vector f, SUNMatrix J,         \
                          void* data, N_Vector a, N_Vector b, N_Vector c) {                        \
    (void)f;                                                                                       \
    return gn_serve_solver(k, J,                                                                   \
                           (GnPoint){.function.user_data = data,                                   \
                                     .kind = GN_ODE,                                               \
                                     .t = t,                                                       \
                                     .y = y,                                                       \
                                     .forward = forward,                                           \
                                     LENT(a, b, c)});                                              \
  }                                                                                                \
  static int dae_##k(GnReal t, GnReal cj, N_Vector y, N_Vector rate, N_Vector f, SUNMatrix J,      \
                     void* data, N_Vector a, N_Vector b, N_Vector c) {                             \
    (void)f;                                                                                       \
    return gn_serve_solver(k, J,                                                                   \
                           (GnPoint){.function.user_data = data,                                   \
                                     .kind = GN_DAE,                                               \
                                     .t = t,                                                       \
                                     .rate_factor = cj,                                            \
                                     .y = y,                                                       \
                                     .rate = rate,                                                 \
                                     LENT(a, b, c)});                                              \
  }                                                                                                \
  static int system_##k(N_Vector u, N_Vector f, SUNMatrix J, void* data, N_Vector a, N_Vector b) { \
    (void)f;                                                                                       \
    return gn_serve_solver(                                                                        \
        k, J, (GnPoint){.function.user_data = data, .kind = GN_SYSTEM, .y = u, LENT(a, b, NULL)}); \
  }
FOR_EACH_ENTRY(DEFINE_ENTRY)

#define ENTRY(k) {ode_##k, backward_##k, dae_##k, system_##k},
static const GnEntryPoint entry_points[] = {FOR_EACH_ENTRY(ENTRY)};
_Static_assert(sizeof entry_points / sizeof entry_points[0] == GN_ENTRY_POINTS, "one for each");

const GnEntryPoint* gn_entry_point(unsigned entry) { return &entry_points[entry]; }
