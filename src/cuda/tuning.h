// The CUDA executor's tuning constants, each with its reason. They come from published hardware
// figures, not from timings. Those that shape a reduction's result are in record/tree.h.
#pragma once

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

  // The block limit of chains and reductions, which spill under the 64 registers that 1024 threads
  // would leave them. All reductions share it, so a policy gives the same bits fused and unfused.
  GN_MAX_HEAVY_THREADS = 512,

  // Shared memory for a program's slots. Every card gives a block this much without being asked,
  // and
  // an H100 holds four such blocks on each multiprocessor.
  GN_SHARED_BYTES = 48 << 10,

  // Loads of a program that are issued together. Its slots leave fewer threads resident, so each
  // needs twice GN_BYTES_IN_FLIGHT.
  GN_PROGRAM_LOAD_GROUP = 8,

  // The smaller size class of a program's parameters, 700 bytes, which CVODE's longest runs fit.
  GN_SHORT_PROGRAM_SLOTS = 16,
  GN_SHORT_PROGRAM_STEPS = 24,

  // The middle class of results that end a program. A class shuffles all it has, used or not.
  GN_FEW_PROGRAM_RESULTS = 4,

  // Waiting for a result. A poll is a CPU pause, tens of nanoseconds, so short reductions finish
  // before the first call into the driver, and waits beyond about a millisecond go to CUDA.
  GN_POLLS_PER_QUERY = 1024,
  GN_QUERIES_BEFORE_SYNCHRONIZE = 32
};
