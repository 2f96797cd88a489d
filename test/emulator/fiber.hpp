// A thread of a kernel, on a stack of its own.
#pragma once

#include <array>
#include <cstddef>

namespace emulator {

class Fiber {
 public:
  // `entry` must never return.
  explicit Fiber(void (*entry)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // From outside any fiber: runs this one until it yields.
  void resume();
  static void yield();

  // Where a stack stopped.
  struct Context {
    std::array<void*, 5> registers;  // as __builtin_setjmp wants
    const void* stack;
    size_t stack_bytes;
  };

 private:
  static void start();

  void (*entry_)();
  void* mapping_;
  Context context_ = {};
  bool started_ = false;
};

}  // namespace emulator
