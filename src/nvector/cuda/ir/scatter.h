// Scatter-add: z[index[k]] += value[k].
#pragma once

#include "common/portable.h"

// With copies, the entries are cut into consecutive parts. The first adds straight into z, each
// other into a zeroed copy of its own, and then the copies are added to z in order.
typedef struct {
  size_t length, count;  // neither is 0
  const sunindextype* index;
  const GnReal* value;
  GnReal* z;
  size_t parts;    // 0 for atomic adds
  GnReal* copies;  // room for parts - 1
} GnScatter;

// These depend on nothing but the sizes, and so neither do the bits. Changing one changes results.
enum {
  GN_MAX_PARTS = 256,
  GN_LEAST_PART = 8192,  // entries, so that a part is worth a thread
  GN_MAX_COPY_BYTES = 256 << 20
};

// The number of parts for a scatter-add through copies. A part has at least twice as many entries
// as its copy has elements, or zeroing and adding the copies would take most of the time. The
// number is a power of two, which divides evenly among the usual numbers of CPU threads.
static inline size_t gn_scatter_parts(size_t length, size_t count) {
  const size_t worthwhile = gn_min_size(count / GN_LEAST_PART, count / 2 / length);
  const size_t affordable = 1 + GN_MAX_COPY_BYTES / sizeof(GnReal) / length;
  size_t parts = GN_MAX_PARTS;
  while (parts > 1 && parts > gn_min_size(worthwhile, affordable)) parts /= 2;
  return parts;
}

GN_INLINE size_t gn_copy_bytes(const GnScatter* s) {
  return s->parts > 1 ? (s->parts - 1) * s->length * sizeof(GnReal) : 0;
}

// The comparison is made in sunindextype, which vectorises better than size_t.
GN_INLINE bool gn_is_bad_index(sunindextype index, size_t length) {
  return (index < 0) != (index >= (sunindextype)length);
}

typedef struct {
  bool found;
  size_t position;
  sunindextype index;
} GnBadIndex;

static inline GnBadIndex gn_first_bad_index(const sunindextype* index, size_t count,
                                            size_t length) {
  size_t k = 0;
  while (k < count && !gn_is_bad_index(index[k], length)) k++;
  const GnBadIndex bad_index = {k < count, k, k < count ? index[k] : 0};
  return bad_index;
}

GN_INLINE GnReal* gn_target_of(const GnScatter* s, size_t part) {
  return part == 0 ? s->z : s->copies + (part - 1) * s->length;
}

GN_INLINE void gn_scatter_part(const GnScatter* s, size_t part) {
  GnReal* target = gn_target_of(s, part);
  const size_t share = gn_divide_up(s->count, s->parts);
  const size_t end = gn_min_size((part + 1) * share, s->count);
  for (size_t k = part * share; k < end; k++) target[s->index[k]] += s->value[k];
}

GN_INLINE void gn_add_copies(const GnScatter* s, size_t first, size_t end) {
  for (size_t part = 1; part < s->parts; part++) {
    const GnReal* copy = gn_target_of(s, part);
    for (size_t i = first; i < end; i++) s->z[i] += copy[i];
  }
}
