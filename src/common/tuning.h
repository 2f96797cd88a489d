// The main tuning constants, each with its reason. Those of a single kernel or loop stand
// beside it. None can change a result: the constants that fix the order of a sum are in
// nvector/cuda/ir. scripts/gpu-report --sweep times other values of the ones here, and needs each
// on a line of its own.
#pragma once

// The CUDA backend. These come from published hardware figures, not from timings.
enum {
  // The bytes that a thread loads before its first store. With 768 or more threads resident, that
  // makes the 48 KB per multiprocessor that hide the latency of HBM3.
  GN_BYTES_IN_FLIGHT = 64,

  // About one block for each multiprocessor of a large card. A launch that would have fewer blocks
  // gives each block less work instead.
  GN_BLOCKS_TO_FILL_CARD = 128,

  // Results that share one read of the common vector. Eight cost 16 registers, and reduce that
  // vector's share of the traffic to a ninth.
  GN_RESULTS_PER_BATCH = 8,

  // Shared memory for a program's slots. Every card gives a block this much without being asked,
  // and an H100 holds four such blocks on each multiprocessor.
  GN_SHARED_BYTES = 49152,

  // Up to this length, a program's time is that of its longest chain of dependent instructions, so
  // it runs in many small blocks, with one pack for each thread. On longer vectors it is bound by
  // memory. In double precision, this is the longest at which the default policy's virtual blocks
  // can be split.
  GN_SHORT_VECTOR = 524288,

  // The threads in a program's block, if their slots fit. Both are powers of two. The first gives a
  // multiprocessor one warp for each scheduler, and the second keeps more of its memory in use.
  GN_SHORT_VECTOR_THREADS = 128,
  GN_LONG_VECTOR_THREADS = 256,

  // On a long vector, a program with at most this many slots takes four rows at a time. Four warps
  // then still fit in GN_SHARED_BYTES.
  GN_FEW_SLOTS = 5,

  // The fused kernels are compiled for this size of program too, which has 700 bytes of parameters.
  // CVODE's longest fused programs fit it.
  GN_SHORT_PROGRAM_SLOTS = 16,
  GN_SHORT_PROGRAM_STEPS = 24,

  // The host polls for a result, with a CPU pause of tens of nanoseconds between polls. Short
  // reductions finish before it first queries the driver. After about a millisecond it stops
  // polling and synchronises.
  GN_POLLS_PER_QUERY = 1024,
  GN_QUERIES_BEFORE_SYNCHRONIZE = 32,
};

// The block solver's setup: the most rows that each of its kernels takes. The first that has enough
// is used, and a larger block gets a thread for each row. Fewer lanes for a block share each
// shuffle among more blocks, but need more registers. These come from counts of instructions.
enum {
  // The whole block is in registers.
  GN_LU_ROWS_FOR_2_LANES = 4,
  GN_LU_ROWS_FOR_4_LANES = 12,

  // A panel of its columns is.
  GN_LU_ROWS_FOR_8_LANES = 24,
  GN_LU_ROWS_FOR_16_LANES = 48,
  GN_LU_ROWS_FOR_1_WARP = 64,
  GN_LU_ROWS_FOR_4_WARPS = 96,
};

// The host backend.
enum {
  // The least work for an OpenMP thread. Starting and ending a team took 1 to 3 microseconds on a
  // Zen 4, the time of a few tiles. The limit ignores the number of arrays on purpose: using a team
  // for some operations and not others moves data between the cores' caches, and made a CVODES
  // solve of 1e4 unknowns a fifth slower.
  GN_HOST_TILES_PER_THREAD = 4,

  // Arrays this long do not fit in a core's own caches.
  GN_HOST_LONG_BYTES = 1048576,

  // On such arrays, a loop applies all its steps to a strip of this many bytes of each before it
  // moves on. That is short enough for the hardware prefetcher to keep track of them all.
  // Prefetching in software made whole solves about a quarter slower on a Zen 3.
  GN_HOST_STRIP_BYTES = 512,

  // When single steps move this much together, little of their output would still be in any cache
  // for the next operation, so they use non-temporal stores.
  GN_HOST_NONTEMPORAL_BYTES = 60000000,

  // A loop that runs backwards takes chunks of this many tiles in reverse order, and goes forwards
  // within each. A chunk is long enough for the hardware prefetcher, and short enough that the
  // first one is still in the last-level cache.
  GN_HOST_CHUNK_TILES = 64,
};
