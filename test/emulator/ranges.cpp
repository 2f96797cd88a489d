#include <emulator.h>
#include <nvtx3/nvToolsExt.h>

#include "runtime.hpp"

EmulatedRanges* emulator_ranges() {
  static thread_local EmulatedRanges ranges;
  return &ranges;
}

int nvtxRangePushA(const char* name) {
  emulator_ranges()->latest = name;
  return emulator_ranges()->open++;
}

int nvtxRangePop() {
  if (emulator_ranges()->open == 0) emulator::die("an NVTX range ends that did not begin");
  return --emulator_ranges()->open;
}
