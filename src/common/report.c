#include "common/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sundials/sundials_version.h>

#if GNOMON_SUNDIALS_HAS_HANDLERS
// SUNDIALS has no public way to raise an error. This is the only use of its private headers.
#include <sundials/priv/sundials_errors_impl.h>
#endif

SUNErrCode gn_report(SUNContext sunctx, const char* function, SUNErrCode code, const char* format,
                     ...) {
  char message[GN_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  // SUNDIALS's default handler uses the message as a format, and it may quote the user's text.
  for (char* percent = strchr(message, '%'); percent; percent = strchr(percent, '%'))
    *percent = '?';

#if GNOMON_SUNDIALS_HAS_HANDLERS
  if (sunctx) {
    SUNHandleErrWithMsg(0, function, "gnomon", message, code, sunctx);
    return code;
  }
#endif
  (void)sunctx;
  (void)fprintf(stderr, "[ERROR][gnomon] %s: %s\n", function, message);
  return code;
}

void gn_report_failure(SUNContext sunctx, const char* function, GnStatus failure) {
  if (failure.cuda == cudaSuccess)
    gn_report(sunctx, function, failure.code, "%s", failure.what);
  else
    gn_report(sunctx, function, failure.code, "%s (%s: %s)", failure.what,
              cudaGetErrorName(failure.cuda), cudaGetErrorString(failure.cuda));
}

void gn_report_allocation(SUNContext sunctx, const char* function, GnStatus failure, size_t bytes,
                          const char* purpose) {
  char what[GN_MESSAGE_BYTES];
  (void)snprintf(what, sizeof what, "%s: %zu bytes (%.3g GB) for %s", failure.what, bytes,
                 (double)bytes / 1e9, purpose);
  failure.what = what;
  gn_report_failure(sunctx, function, failure);
}

void gn_warn(const char* message) { (void)fprintf(stderr, "[WARNING][gnomon] %s\n", message); }

void gn_clear_last_error(SUNContext sunctx) {
  (void)sunctx;
#if GNOMON_SUNDIALS_HAS_HANDLERS
  if (sunctx) (void)SUNContext_GetLastError(sunctx);
#endif
}

GnErrorState gn_silence_errors(SUNContext sunctx) {
  (void)sunctx;
  GnErrorState kept = {0};
#if GNOMON_SUNDIALS_HAS_HANDLERS
  kept = (GnErrorState){sunctx->err_handler, sunctx->last_err};
  sunctx->err_handler = NULL;
#endif
  return kept;
}

void gn_restore_errors(SUNContext sunctx, GnErrorState kept) {
  (void)sunctx, (void)kept;
#if GNOMON_SUNDIALS_HAS_HANDLERS
  sunctx->err_handler = kept.handlers;
  sunctx->last_err = kept.last_error;
#endif
}

bool gn_check_sunctx(SUNContext sunctx, const char* function) {
  if (!sunctx) {
    gn_report(NULL, function, SUN_ERR_ARG_CORRUPT, "the SUNContext is NULL");
    return false;
  }

  // SUNDIALS releases that share a soname differ in the layout of their structs, SUNContext
  // included. So a mismatch is reported to standard error, without touching the SUNContext.
  int major = 0;
  int minor = 0;
  int patch = 0;
  char label[64];
  (void)SUNDIALSGetVersionNumber(&major, &minor, &patch, label, (int)sizeof label);
  if (major == SUNDIALS_VERSION_MAJOR && minor == SUNDIALS_VERSION_MINOR) return true;
  gn_report(NULL, function, SUN_ERR_ARG_INCOMPATIBLE,
            "Gnomon was built for SUNDIALS %s, but SUNDIALS %d.%d.%d is loaded; rebuild Gnomon "
            "against it",
            SUNDIALS_VERSION, major, minor, patch);
  return false;
}
