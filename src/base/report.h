// Delivery of errors to a context's handlers, or to standard error if there is no context or,
// as in SUNDIALS 6, no handlers.
#pragma once

#include <sundials/sundials_context.h>

#include "base/status.h"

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

void gn_clear_last_error(SUNContext sunctx);

// Whether a constructor can use this context; reports why not.
bool gn_check_context(SUNContext sunctx, const char* function);

GN_END_C
