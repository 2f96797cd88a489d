// The results: a Markdown table for each case on standard output, and one CSV file for all.
#pragma once

#include "race.h"

// `csv_path` may be NULL.
void open_tables(const char* csv_path);
void close_tables(void);

void begin_table(const char* name, const char* meaning);

// The first trial is the subject of the table. Rows must have the same contenders.
void add_row(size_t length, double data_bytes, const Trial* trials, size_t count);
void skip_row(size_t length, const char* reason);
