// Every tuning constant, each with its reason. None can change a result: those that shape a sum are
// in record/. scripts/gpu-report --sweep times other values, and needs each on a line of its own.
#pragma once

// The CUDA executor. These come from published hardware figures, not from timings.
enum {
  // Loads that a thread issues before its first store. With 768 or more threads resident, that is
  // the 48 KB per multiprocessor that cover the latency of HBM3.
  GN_BYTES_IN_FLIGHT = 64,

  // About one block for each multiprocessor of a large card. With fewer, work is cut finer.
  GN_BLOCKS_TO_FILL_CARD = 128,

  // Steps of a chain whose loads are issued together: GN_BYTES_IN_FLIGHT at one input each.
  GN_CHAIN_GROUP = 4,

  // Size classes of a chain's parameters, below GN_MAX_STEPS. A launch copies all it is given, and
  // a BDF step or a Runge-Kutta stage fits the first.
  GN_SHORT_CHAIN = 8,
  GN_MEDIUM_CHAIN = 32,

  // Results that share one read of the common vector. Eight cost 16 registers, and reduce that
  // vector's share of the traffic to a ninth.
  GN_RESULTS_PER_BATCH = 8,

  // Shared memory for a program's slots. Every card gives a block this much without being asked,
  // and an H100 holds four such blocks on each multiprocessor.
  GN_SHARED_BYTES = 49152,

  // Loads of a program that are issued together. Its slots leave fewer threads resident, so each
  // needs twice GN_BYTES_IN_FLIGHT.
  GN_PROGRAM_LOAD_GROUP = 8,

  // The smaller size class of a program's parameters, 700 bytes, which CVODE's longest runs fit.
  GN_SHORT_PROGRAM_SLOTS = 16,
  GN_SHORT_PROGRAM_STEPS = 24,

  // The middle class of results that end a program. A class shuffles all it has, used or not.
  // No more binned sums than this can end one.
  GN_FEW_PROGRAM_RESULTS = 4,

  // Waiting for a result. A poll is a CPU pause, tens of nanoseconds, so short reductions finish
  // before the first call into the driver, and waits beyond about a millisecond go to CUDA.
  GN_POLLS_PER_QUERY = 1024,
  GN_QUERIES_BEFORE_SYNCHRONIZE = 32,
};

// The host executor.
enum {
  // Starting and ending a team took 1 to 3 microseconds on a Zen 4, the time of a few tiles. It
  // ignores the number of arrays: a team for some operations only moves data between cores, and
  // made a CVODES solve of 1e4 unknowns a fifth slower.
  GN_HOST_TILES_PER_THREAD = 4,

  // Arrays this long come from beyond the core's caches. The hardware does not fetch ahead on one
  // while the steps are busy with others, so a sweep of several steps does.
  GN_HOST_PREFETCH_BYTES = 1048576,

  // So does a lone reduction, once all its sweep's arrays together outgrow a last-level cache.
  // Below
  // that it was up to twice as fast on a Zen 4 without.
  GN_HOST_UNCACHED_BYTES = 16777216,

  // With arrays this large together, little of a lone step's output would be left in any cache for
  // the next operation, so it is stored past them.
  GN_HOST_NONTEMPORAL_BYTES = 60000000,

  // How much of each array such a sweep takes at a time: short enough to keep memory busy. It must
  // divide a row of 4096 bytes.
  GN_HOST_STRIP_BYTES = 1024,

  // A sweep backwards still goes forwards over this many tiles at a stretch: long enough for the
  // hardware to fetch ahead, and short enough to find its first stretch in the last-level cache.
  GN_HOST_CHUNK_TILES = 64,
};
