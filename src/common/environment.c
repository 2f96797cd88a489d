#include "common/environment.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/report.h"

static const char* skip_space(const char* text) { return text + strspn(text, " \t\r\n"); }
static bool is_blank(const char* text) { return *skip_space(text) == '\0'; }

static bool spells(const char* text, const char* word) {
  text = skip_space(text);
  return strncasecmp(text, word, strlen(word)) == 0 && is_blank(text + strlen(word));
}

bool gn_read_variable(const GnVariable* variable, SUNContext sunctx, const char* function,
                      int* value) {
  const char* text = getenv(variable->name);
  const GnSpelling* spelling = variable->spellings;
  if (text && !is_blank(text))
    while (spelling->word && !spells(text, spelling->word)) spelling++;
  *value = spelling->value;
  if (spelling->word) return true;
  gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "%s is \"%.80s\", but must be %s",
            variable->name, text, variable->advice);
  return false;
}
