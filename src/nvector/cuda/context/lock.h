// The queue's lock. Every queued operation takes it, two threads seldom want it at once, and a
// pthread mutex costs some 70 instructions more.
//
// It is recursive, since a memory helper may report under it, to a handler that looks at a vector.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

// Zeroed, it is free.
typedef struct {
  atomic_uintptr_t holder;
  unsigned depth;
} GnLock;

static inline void gn_lock(GnLock* lock) {
  const uintptr_t self = (uintptr_t)pthread_self();
  uintptr_t holder = 0;
  while (!atomic_compare_exchange_strong_explicit(&lock->holder, &holder, self,
                                                  memory_order_acquire, memory_order_relaxed) &&
         holder != self) {
    // The holder may be in a long sweep, or need this core.
    (void)nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    holder = 0;
  }
  lock->depth++;
}

// Under the lock: a number that names the calling thread.
static inline uintptr_t gn_holder(const GnLock* lock) {
  return atomic_load_explicit(&lock->holder, memory_order_relaxed);
}

static inline void gn_unlock(GnLock* lock) {
  if (--lock->depth == 0) atomic_store_explicit(&lock->holder, 0, memory_order_release);
}
