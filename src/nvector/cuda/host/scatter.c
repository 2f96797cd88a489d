#include <gnomon/atomic_add.h>
#include <string.h>

#include "nvector/cuda/host/backend.h"
#include "nvector/cuda/host/threads.h"

enum { STRIP = 2048 };  // elements of z that stay in the cache while all copies are added to them

// Only the pragmas call this, and a build without OpenMP ignores them.
__attribute__((unused)) static int team_size_for(const GnScatter* scatter) {
  return scatter->count >= (size_t)2 * GN_LEAST_PART ? gn_host_threads() : 1;
}

GnStatus gn_host_find_bad_index(void* state, const GnScatter* scatter, const GnLaunch* launch,
                                GnBadIndex* bad_index) {
  (void)state, (void)launch;
  const sunindextype* index = scatter->index;
  const size_t length = scatter->length;
  int any = 0;
#pragma omp parallel for simd reduction(| : any) num_threads(team_size_for(scatter))
  for (size_t k = 0; k < scatter->count; k++) any |= gn_is_bad_index(index[k], length);
  *bad_index = any ? gn_first_bad_index(index, scatter->count, length) : (GnBadIndex){0};
  return gn_ok();
}

static void add_atomically(const GnScatter* s) {
#pragma omp parallel for schedule(static) num_threads(team_size_for(s))
  for (size_t k = 0; k < s->count; k++) Gnomon_AtomicAdd(&s->z[s->index[k]], s->value[k]);
}

static void add_through_copies(const GnScatter* s) {
#pragma omp parallel num_threads(team_size_for(s))
  {
#pragma omp for schedule(static)
    for (size_t part = 0; part < s->parts; part++) {
      if (part > 0) memset(gn_target_of(s, part), 0, s->length * sizeof(GnReal));
      gn_scatter_part(s, part);
    }
#pragma omp for schedule(static) nowait
    for (size_t first = 0; first < s->length; first += STRIP)
      gn_add_copies(s, first, gn_min_size(first + STRIP, s->length));
  }
}

GnStatus gn_host_scatter(const GnScatter* scatter, const GnLaunch* launch) {
  (void)launch;
  if (scatter->parts == 0)
    add_atomically(scatter);
  else if (scatter->parts == 1)
    gn_scatter_part(scatter, 0);
  else
    add_through_copies(scatter);
  return gn_ok();
}
