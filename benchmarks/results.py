"""Reads the CSV files that the benchmarks write, and prints Markdown tables."""

import argparse
import csv
import sys
from collections import namedtuple

# Contenders are compared with each other within one row.
Row = namedtuple("Row", "processor case length in_cache")
# Seconds: the median and the two quartiles. `least_bytes` is what the work must move.
Timing = namedtuple("Timing", "median low high least_bytes")


def make_parser(description):
    return argparse.ArgumentParser(description=description,
                                   formatter_class=argparse.RawDescriptionHelpFormatter)


def read_results(paths):
    """Returns {Row: {contender: Timing}}, in the order of the files."""
    results = {}
    for path in paths:
        try:
            with open(path, newline="", encoding="utf-8") as file:
                for line in csv.DictReader(file, restval=""):
                    row = Row(line["processor"], line["case"], int(line["length"]),
                              line["in_cache"] == "yes")
                    columns = ("median_s", "low_s", "high_s", "least_bytes")
                    timing = Timing(*(float(line[column]) for column in columns))
                    results.setdefault(row, {})[line["contender"]] = timing
        except OSError as error:
            sys.exit(f"error: {error}")
        except KeyError as column:
            sys.exit(f"error: {path} holds no benchmark results: it lacks the column {column}")
        except ValueError as error:
            sys.exit(f"error: {path} has a bad value: {error}")
    return results


def print_table(header, lines):
    """The first and last columns hold words, and those between them numbers."""
    print(f"| {' | '.join(header)} |")
    print(f"|---|{'--:|' * (len(header) - 2)}---|")
    for line in lines:
        print(f"| {' | '.join(str(cell) for cell in line)} |")
