#include "table.h"

#include "machine.h"

static FILE* csv;
static const char* table;
static bool has_header;

void open_tables(const char* csv_path) {
  printf("%s; SUNDIALS %s; %zu-byte reals.\n\n", machine_name(), SUNDIALS_VERSION, sizeof(Real));
  printf(
      "Times are medians, ± half the interquartile range. GB/s counts the least bytes that the\n"
      "work must move, in the first contender's time.\n");
  if (!csv_path) return;
  csv = fopen(csv_path, "w");
  if (!csv) die("cannot write %s", csv_path);
  (void)fputs("processor,case,length,contender,median_s,low_s,high_s,least_bytes,in_cache\n", csv);
}

void close_tables(void) {
  if (csv && fclose(csv) != 0) die("cannot finish the CSV file");
}

void begin_table(const char* name, const char* meaning) {
  table = name;
  has_header = false;
  printf("\n### %s\n\n%s\n\n", name, meaning);
}

static void print_header(const Trial* trials, size_t count) {
  printf("| Length | In cache | GB/s |");
  for (size_t t = 0; t < count; t++) printf(" %s |", trials[t].contender);
  printf("\n|--:|---|--:|");
  for (size_t t = 0; t < count; t++) printf("--:|");
  printf("\n");
  has_header = true;
}

static void print_time(const Trial* trial) {
  static const char* const units[] = {"ns", "µs", "ms", "s"};
  double time = trial->median * 1e9;
  size_t unit = 0;
  for (; time >= 999.5 && unit + 1 < COUNT_OF(units); unit++) time /= 1000;
  if (trial->fault) {
    printf(" **%s** |", trial->fault);
    return;
  }
  printf(" %.3g %s ±%.0f%% |", time, units[unit], 50 * (trial->high - trial->low) / trial->median);
}

void add_row(size_t length, double data_bytes, const Trial* trials, size_t count) {
  const char* in_cache = data_bytes <= (double)cache_bytes() ? "yes" : "no";
  if (!has_header) print_header(trials, count);
  printf("| %zu | %s |", length, in_cache);
  if (trials[0].bytes > 0) printf(" %.1f", trials[0].bytes / trials[0].median / 1e9);
  printf(" |");
  for (size_t t = 0; t < count; t++) {
    const Trial* trial = &trials[t];
    print_time(trial);
    if (trial->fault)
      note_skipped(trial->fault, "%s in %s at length %zu", trial->contender, table, length);
    else if (csv)
      (void)fprintf(csv, "%s,%s,%zu,%s,%.4e,%.4e,%.4e,%.0f,%s\n", on_gpu ? "gpu" : "cpu", table,
                    length, trial->contender, trial->median, trial->low, trial->high, trial->bytes,
                    in_cache);
  }
  printf("\n");
  // A run that is cut short keeps what it has.
  if (fflush(NULL) != 0) die("cannot write the results");
}

void skip_row(size_t length, const char* reason) {
  printf(has_header ? "| %zu | skipped: %s |\n" : "Length %zu is skipped: %s.\n\n", length, reason);
  note_skipped(reason, "%s at length %zu", table, length);
}
