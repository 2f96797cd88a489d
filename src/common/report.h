// Delivery of errors to a context's handlers, or to standard error if there is no context or,
// as in SUNDIALS 6, no handlers.
#pragma once

#include <sundials/sundials_context.h>

#include "common/status.h"

GN_BEGIN_C

enum { GN_MESSAGE_BYTES = 384 };

// Returns `code`.
__attribute__((cold, format(printf, 4, 5))) SUNErrCode gn_report(SUNContext sunctx,
                                                                 const char* function,
                                                                 SUNErrCode code,
                                                                 const char* format, ...);

__attribute__((cold)) void gn_report_failure(SUNContext sunctx, const char* function,
                                             GnStatus failure);

// Reports `status` if it is a failure, and returns its code.
static inline SUNErrCode gn_report_status(SUNContext sunctx, const char* function,
                                          GnStatus status) {
  if (gn_failed(status)) gn_report_failure(sunctx, function, status);
  return status.code;
}

// Does nothing on SUNDIALS 6, which keeps no last error.
void gn_clear_last_error(SUNContext sunctx);

// For a function that ends a request: reports a missing request or `output`. Without a request
// there is no count, but there is always a first result, which becomes NaN unless `results` is
// NULL.
static inline SUNErrCode gn_check_request(SUNContext sunctx, const char* function, bool exists,
                                          const void* output, GnReal* results) {
  if (exists && output != NULL) return SUN_SUCCESS;
  if (!exists && results != NULL) *results = (GnReal)NAN;
  gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "%s",
            exists ? "the output is NULL" : "the request is NULL: it has ended, or never began");
  return SUN_ERR_ARG_CORRUPT;
}

// Whether a constructor can use this context; reports why not.
bool gn_check_sunctx(SUNContext sunctx, const char* function);

GN_END_C
