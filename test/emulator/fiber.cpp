// ucontext gives a fiber its stack, but makes a system call at every switch, and a test switches
// many millions of times. So after the first, switches use the compiler's own setjmp and longjmp.
// This file is never instrumented: it tells AddressSanitizer about each switch instead.
#include "fiber.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include "runtime.hpp"

extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                          size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom,
                                                           size_t* bytes);
}

namespace emulator {
namespace {

constexpr size_t kGuardBytes = size_t{64} << 10;
constexpr size_t kStackBytes = size_t{256} << 10;

Fiber::Context scheduler;
Fiber* running;

// The builtins may not share a function.
[[noreturn]] __attribute__((noinline)) void jump(Fiber::Context& to) {
  __builtin_longjmp(to.registers.data(), 1);
}

// `origin` learns the bounds of the stack that was left.
void arrive(void* fake_stack, Fiber::Context& origin) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fake_stack, &origin.stack, &origin.stack_bytes);
}

// Returns when `to` switches back. `fresh` is for a stack that has not run yet.
__attribute__((noinline)) void switch_to(Fiber::Context& from, Fiber::Context& to,
                                         const ucontext_t* fresh) {
  void* fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes);
  if (__builtin_setjmp(from.registers.data()) == 0) {
    if (fresh != nullptr) setcontext(fresh);
    jump(to);
  }
  arrive(fake_stack, to);
}

}  // namespace

Fiber::Fiber(void (*entry)())
    : entry_(entry),
      mapping_(mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)) {
  if (mapping_ == MAP_FAILED || mprotect(mapping_, kGuardBytes, PROT_NONE) != 0)
    die("no memory for a thread's stack");
}

Fiber::~Fiber() { munmap(mapping_, kGuardBytes + kStackBytes); }

void Fiber::start() {
  arrive(nullptr, scheduler);
  running->entry_();
}

void Fiber::resume() {
  running = this;
  if (started_) return switch_to(scheduler, context_, nullptr);

  started_ = true;
  ucontext_t fresh;
  getcontext(&fresh);
  context_.stack = fresh.uc_stack.ss_sp = static_cast<char*>(mapping_) + kGuardBytes;
  context_.stack_bytes = fresh.uc_stack.ss_size = kStackBytes;
  fresh.uc_link = nullptr;
  makecontext(&fresh, start, 0);
  switch_to(scheduler, context_, &fresh);
}

void Fiber::yield() { switch_to(running->context_, scheduler, nullptr); }

}  // namespace emulator
