// Sends errors to the handlers of a SUNContext. They go to standard error instead if there is no
// SUNContext, and on SUNDIALS 6, which has no handlers.
#pragma once

#include <sundials/sundials_context.h>

#include "common/status.h"

GN_BEGIN_C

enum { GN_MESSAGE_BYTES = 512 };

// Returns `code`.
__attribute__((cold, format(printf, 4, 5))) SUNErrCode gn_report(SUNContext sunctx,
                                                                 const char* function,
                                                                 SUNErrCode code,
                                                                 const char* format, ...);

__attribute__((cold)) void gn_report_failure(SUNContext sunctx, const char* function,
                                             GnStatus failure);

// The same for a failed allocation, whose size it adds to the message.
__attribute__((cold)) void gn_report_allocation(SUNContext sunctx, const char* function,
                                                GnStatus failure, size_t bytes,
                                                const char* purpose);

// Reports `status` if it is a failure, and returns its code.
static inline SUNErrCode gn_report_status(SUNContext sunctx, const char* function,
                                          GnStatus status) {
  if (gn_failed(status)) gn_report_failure(sunctx, function, status);
  return status.code;
}

// Goes to standard error. A handler would take it for an error, and might end the program.
__attribute__((cold)) void gn_warn(const char* message);

// Does nothing on SUNDIALS 6, which keeps no last error.
void gn_clear_last_error(SUNContext sunctx);

// These go around a question to SUNDIALS whose answer may be an error that is none. In between,
// errors reach no handler, and afterwards the last error is as it was. On SUNDIALS 6 they do
// nothing.
typedef struct {
  void* handlers;
  SUNErrCode last_error;
} GnErrorState;

GnErrorState gn_silence_errors(SUNContext sunctx);
void gn_restore_errors(SUNContext sunctx, GnErrorState kept);

// Checks the arguments of a function that ends a request, and reports a missing request or
// `output`. A missing request cannot say how many results it had, but every request has at least
// one, so results[0] is set to NaN unless `results` is NULL.
static inline SUNErrCode gn_check_request(SUNContext sunctx, const char* function, bool exists,
                                          const void* output, GnReal* results) {
  if (exists && output != NULL) return SUN_SUCCESS;
  if (!exists && results != NULL) *results = (GnReal)NAN;
  gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "%s",
            exists ? "the output is NULL" : "the request is NULL: it has ended, or never began");
  return SUN_ERR_ARG_CORRUPT;
}

// Returns whether a constructor can use this SUNContext, and reports the reason if it cannot.
bool gn_check_sunctx(SUNContext sunctx, const char* function);

GN_END_C
