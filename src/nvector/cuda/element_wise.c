#include "nvector/cuda/steps.h"

static void map_in_full(const char* function, GnStatus so_far, GnMapOp op, GnReal a, N_Vector x,
                        GnReal b, N_Vector y, N_Vector z) {
  GnSteps steps;
  for (gn_steps_begin_in_full(&steps, function, so_far); gn_steps_next_full_pass(&steps);)
    gn_step_in_full(&steps, op, a, x, b, y, z);
}

// The loop of ops/steps.h, written out for one step so that its state can stay in registers.
GN_INLINE void map(const char* function, GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y,
                   N_Vector z) {
  gn_trace_begin(function);
  GnRoute route;
  GnRoutine routine = gn_routine(&route);
  const GnStep step = gn_routine_step(&routine, op, a, x, b, y, z);
  GnStatus status = gn_ok();
  if (!gn_routine_run(&routine, &step, 1, &status))
    map_in_full(function, status, op, a, x, b, y, z);
  gn_trace_end();
}

void N_VLinearSum_Cuda(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z) {
  map(__func__, GN_LINEAR_SUM, a, x, b, y, z);
}

void N_VConst_Cuda(sunrealtype c, N_Vector z) { map(__func__, GN_CONST, c, NULL, 0, NULL, z); }

void N_VProd_Cuda(N_Vector x, N_Vector y, N_Vector z) { map(__func__, GN_PRODUCT, 0, x, 0, y, z); }

void N_VDiv_Cuda(N_Vector x, N_Vector y, N_Vector z) { map(__func__, GN_QUOTIENT, 0, x, 0, y, z); }

void N_VScale_Cuda(sunrealtype c, N_Vector x, N_Vector z) {
  map(__func__, GN_SCALE, c, x, 0, NULL, z);
}

void N_VAbs_Cuda(N_Vector x, N_Vector z) { map(__func__, GN_ABS, 0, x, 0, NULL, z); }

void N_VInv_Cuda(N_Vector x, N_Vector z) { map(__func__, GN_INVERSE, 0, x, 0, NULL, z); }

void N_VAddConst_Cuda(N_Vector x, sunrealtype b, N_Vector z) {
  map(__func__, GN_ADD_CONST, b, x, 0, NULL, z);
}

void N_VCompare_Cuda(sunrealtype c, N_Vector x, N_Vector z) {
  map(__func__, GN_COMPARE, c, x, 0, NULL, z);
}
