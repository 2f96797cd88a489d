#include "options.h"

#include <getopt.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

static const char help[] =
    "  --lengths N,N,...    of the vectors, such as 1e3,1e6\n"
    "  --cases PATTERN      only the cases that match this regular expression\n"
    "  --without PATTERN    leave out the contenders that match\n"
    "  --library NAME=PATH  one more contender: another libsundials_nveccuda, SUNDIALS's own or\n"
    "                       Gnomon's, built for the same release of SUNDIALS. For the program\n"
    "                       blocks, another build of libgnomon_blocks\n"
    "  --rounds N           samples of each contender, 1 to 101 (default 9)\n"
    "  --sample-ms T        the least length of a sample (default 4)\n"
    "  --hang-seconds T     end by SIGALRM if no sample ends for this long (default 0: never)\n"
    "  --csv FILE           also write the results there\n"
    "It uses the GPU if there is one; GNOMON_BACKEND=cuda or host insists.\n";

__attribute__((noreturn)) static void refuse(const char* option, const char* value) {
  if (option) (void)fprintf(stderr, "bad value for %s: %s\n", option, value);
  (void)fprintf(stderr, "The options are:\n%s", help);
  exit(2);
}

// A whole number, which ends at a comma or the end of the text. *rest is what follows the comma.
static size_t whole_number(const char* option, const char* text, double low, double high,
                           const char** rest) {
  char* end = NULL;
  const double number = strtod(text, &end);
  const bool is_more = rest && *end == ',';
  if (end == text || (*end != '\0' && !is_more) || !(number >= low && number <= high) ||
      number != floor(number))
    refuse(option, text);
  if (rest) *rest = is_more ? end + 1 : NULL;
  return (size_t)number;
}

static void read_lengths(Options* options, const char* list) {
  const double longest = sizeof(sunindextype) == 4 ? INT32_MAX : 1e15;
  options->length_count = 0;
  for (const char* rest = list; rest;) {
    if (options->length_count == MAX_LENGTHS) refuse("--lengths", "too many");
    options->lengths[options->length_count++] = whole_number("--lengths", rest, 1, longest, &rest);
  }
}

static bool matches(const char* pattern, const char* name) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) refuse("a pattern", pattern);
  const bool found = regexec(&compiled, name, 0, NULL, 0) == 0;
  regfree(&compiled);
  return found;
}

static void add_library(Options* options, char* text) {
  const bool is_named = matches("^[-+_.:[:alnum:]]{1,40}=.", text);
  if (!is_named || options->library_count == MAX_LIBRARIES) refuse("--library", text);
  options->libraries[options->library_count++] = text;
}

Options read_options(int argc, char** argv, const char* default_lengths) {
  static const struct option known[] = {{"lengths", required_argument, NULL, 'n'},
                                        {"cases", required_argument, NULL, 'c'},
                                        {"without", required_argument, NULL, 'w'},
                                        {"library", required_argument, NULL, 'l'},
                                        {"rounds", required_argument, NULL, 'r'},
                                        {"sample-ms", required_argument, NULL, 's'},
                                        {"hang-seconds", required_argument, NULL, 't'},
                                        {"csv", required_argument, NULL, 'o'},
                                        {"help", no_argument, NULL, 'h'},
                                        {NULL, 0, NULL, 0}};
  Options options = {.pace = {.rounds = 9, .sample_seconds = 4e-3}};
  read_lengths(&options, default_lengths);
  for (int letter = 0; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    switch (letter) {
    case 'n': read_lengths(&options, optarg); break;
    case 'c': options.cases = optarg; break;
    case 'w': options.without = optarg; break;
    case 'l': add_library(&options, optarg); break;
    case 'r': options.pace.rounds = whole_number("--rounds", optarg, 1, MAX_ROUNDS, NULL); break;
    case 's':
      options.pace.sample_seconds =
          1e-3 * (double)whole_number("--sample-ms", optarg, 0, 1e4, NULL);
      break;
    case 't':
      limit_wait_for_samples((unsigned)whole_number("--hang-seconds", optarg, 0, 1e9, NULL));
      break;
    case 'o': options.csv = optarg; break;
    case 'h':
      printf("usage: %s [OPTION...]\n%sThe default lengths are %s.\n", argv[0], help,
             default_lengths);
      exit(EXIT_SUCCESS);
    default: refuse(NULL, NULL);
    }
  }
  if (optind < argc) refuse("an option", argv[optind]);
  return options;
}

bool wants_case(const Options* options, const char* name) {
  return !options->cases || matches(options->cases, name);
}

bool wants_contender(const Options* options, const char* name) {
  return !options->without || !matches(options->without, name);
}
