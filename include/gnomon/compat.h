/* The differences between the releases of SUNDIALS that Gnomon supports, 6.4 to 7.9. */
#ifndef GNOMON_COMPAT_H
#define GNOMON_COMPAT_H

#include <gnomon/sundials_check.h>
#include <sundials/sundials_config.h>
#include <sundials/sundials_types.h>

#define GNOMON_SUNDIALS_FROM(major, minor) \
  (SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= (major)*100 + (minor))

/* SUNMemory's `bytes`, and the helper's getallocstats */
#define GNOMON_SUNDIALS_HAS_STATISTICS GNOMON_SUNDIALS_FROM(6, 5)
/* SUNErrCode, and error handlers in the context */
#define GNOMON_SUNDIALS_HAS_HANDLERS GNOMON_SUNDIALS_FROM(7, 0)
/* SUNComm, which nvgetcommunicator returns */
#define GNOMON_SUNDIALS_HAS_COMMUNICATOR_TYPE GNOMON_SUNDIALS_FROM(7, 0)
/* SUNMemory's `stride`, and the helper's allocstrided and default queue */
#define GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES GNOMON_SUNDIALS_FROM(7, 3)
/* A matrix's mathermitiantransposevec */
#define GNOMON_SUNDIALS_HAS_TRANSPOSED_PRODUCT GNOMON_SUNDIALS_FROM(7, 3)
/* nvsetdevicearraypointer */
#define GNOMON_SUNDIALS_HAS_DEVICE_SETTER GNOMON_SUNDIALS_FROM(7, 9)
/* nvspace, and the same operation of a matrix and of a linear solver */
#define GNOMON_SUNDIALS_HAS_SPACE (!GNOMON_SUNDIALS_FROM(8, 0))

#if GNOMON_SUNDIALS_HAS_HANDLERS
#include <sundials/sundials_errors.h>
#else
/* The codes that Gnomon returns, with the values that they have in SUNDIALS 7. */
typedef int SUNErrCode;
#ifndef SUN_SUCCESS
#define SUN_SUCCESS 0
#endif
enum {
  SUN_ERR_ARG_CORRUPT = -9999,
  SUN_ERR_ARG_INCOMPATIBLE = -9998,
  SUN_ERR_ARG_OUTOFRANGE = -9997,
  SUN_ERR_ARG_WRONGTYPE = -9996,
  SUN_ERR_ARG_DIMSMISMATCH = -9995,
  SUN_ERR_OP_FAIL = -9990,
  SUN_ERR_MEM_FAIL = -9989,
  SUN_ERR_MALLOC_FAIL = -9988,
  SUN_ERR_EXT_FAIL = -9987,
  SUN_ERR_USER_FCN_FAIL = -9984
};
#endif

/* Before 7.1, each of ARKODE's steppers had its own name for a function. This gives ARKStep's. */
#if GNOMON_SUNDIALS_FROM(7, 1)
#define GNOMON_ARKODE_NAME(function) ARKode##function
#else
#define GNOMON_ARKODE_NAME(function) ARKStep##function
#endif

/* How SUNDIALS's own vectors print a value. */
#if defined(SUN_FORMAT_E)
#define GNOMON_PRINT_FORMAT SUN_FORMAT_E
#elif defined(SUNDIALS_SINGLE_PRECISION)
#define GNOMON_PRINT_FORMAT "%11.8e"
#else
#define GNOMON_PRINT_FORMAT "%19.16e"
#endif

#endif
