// Memory for something other than a vector, such as a matrix's values. A buffer can be an operand
// of a call, which orders its stream with the others' and spreads the sticky error of its context.
#pragma once

#include "common/linkage.h"
#include "nvector/cuda/operands.h"
#include "nvector/cuda/vector.h"

// A zeroed buffer may be closed.
struct GnBuffer {
  GnContext* context;
  SUNContext sunctx;
  GnHelperRef helper;
  bool managed;
  // It is managed, and the caller has its address. Code on the CPU may then use it at any time, so
  // every call on it waits for its work, as for a vector (see host_array.h).
  bool in_use_on_host;

  cudaStream_t stream;
  SUNCudaExecPolicy* policy;  // NULL unless its stream() gives the stream instead
  GnStreamUse use;

  SUNMemory memory;  // NULL if it has no bytes
  size_t bytes;

  // It changes whenever a call writes the buffer, and no two buffers ever have the same.
  uint64_t version;
};

// What a new buffer takes from the object that it is made for.
typedef struct {
  GnContext* context;  // NULL for a new one, with the backend that a new vector would have
  SUNContext sunctx;
  SUNMemoryHelper helper;  // NULL for a new built-in one
  bool managed;
  const SUNCudaExecPolicy* policy;  // gives the stream, unless it is NULL
  cudaStream_t stream;
  unsigned long long stream_id;
} GnPlacement;

static inline GnPlacement gn_beside_vector(N_Vector v, bool managed) {
  return (GnPlacement){gn_context(v),
                       v->sunctx,
                       gn_content(v)->mem_helper,
                       managed,
                       gn_content(v)->stream_exec_policy,
                       .stream_id = gn_private(v)->use.stream_id};
}

static inline GnPlacement gn_beside_buffer(const GnBuffer* b) {
  return (GnPlacement){b->context, b->sunctx, b->helper.helper, b->managed,
                       b->policy,  b->stream, b->use.stream_id};
}

// Opens a zeroed buffer, which has no memory yet. It returns false after reporting, and the buffer
// must be closed in either case.
bool gn_buffer_open(GnBuffer* buffer, const char* function, GnPlacement placement)
    GN_INTERNAL_EXPORT(gn_buffer_open);

// Gives an open buffer its memory. Returns false after reporting its size and purpose.
bool gn_buffer_allocate(GnBuffer* buffer, const char* function, size_t bytes, const char* purpose)
    GN_INTERNAL_EXPORT(gn_buffer_allocate);

// Frees everything, and leaves the buffer zeroed.
void gn_buffer_close(GnBuffer* buffer) GN_INTERNAL_EXPORT(gn_buffer_close);

static inline void* gn_buffer_array(const GnBuffer* buffer) {
  return buffer->memory ? buffer->memory->ptr : NULL;
}

static inline GnStatus gn_buffer_stream(const GnBuffer* buffer, cudaStream_t* stream) {
  *stream = buffer->stream;
  return buffer->policy ? buffer->context->backend->get_stream(buffer->policy, stream) : gn_ok();
}

// The host backend ignores the stream.
GnStatus gn_buffer_set_stream(GnBuffer* buffer, cudaStream_t stream)
    GN_INTERNAL_EXPORT(gn_buffer_set_stream);

// gn_context_wait, for the buffer's stream.
GnStatus gn_buffer_wait(const GnBuffer* buffer, bool for_host_access)
    GN_INTERNAL_EXPORT(gn_buffer_wait);

// A number that has not been given out before. It is never 0.
uint64_t gn_new_version(void);
