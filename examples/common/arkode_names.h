// Before SUNDIALS 7.1, each stepper had its own names for ARKODE's functions. Include the stepper's
// header first; a file can then use one stepper under the present names.
#pragma once

#include <gnomon/compat.h>

#if !GNOMON_SUNDIALS_FROM(7, 1)
#ifdef _ARKSTEP_H
#define STEPPER(name) ARKStep##name
#else
#define STEPPER(name) ERKStep##name
#endif
#define ARKodeEvolve STEPPER(Evolve)
#define ARKodeFree STEPPER(Free)
#define ARKodeGetNumSteps STEPPER(GetNumSteps)
#define ARKodeSetFixedStep STEPPER(SetFixedStep)
#define ARKodeSetLinear STEPPER(SetLinear)
#define ARKodeSetLinearSolver STEPPER(SetLinearSolver)
#define ARKodeSetMaxNumSteps STEPPER(SetMaxNumSteps)
#define ARKodeSetOrder STEPPER(SetOrder)
#define ARKodeSetPreconditioner STEPPER(SetPreconditioner)
#define ARKodeSetStopTime STEPPER(SetStopTime)
#define ARKodeSetUserData STEPPER(SetUserData)
#define ARKodeSStolerances STEPPER(SStolerances)
#endif
