#include "file.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "common/example.h"

// A packed vector is bare values, so the header says what they are.
typedef struct {
  char signature[8];
  int64_t length, bytes;
  double t;
} Header;

static Header header_for(sunrealtype t, N_Vector y) {
  sunindextype bytes = 0;
  CHECK(N_VBufSize(y, &bytes));
  return (Header){"gnomon1", N_VGetLength(y), bytes, (double)t};
}

static bool report(const char* path, const char* problem) {
  if (problem) (void)fprintf(stderr, "%s: %s\n", path, problem);
  return !problem;
}

bool write_checkpoint(const char* path, sunrealtype t, N_Vector y) {
  const Header header = header_for(t, y);
  void* buffer = malloc((size_t)header.bytes);
  REQUIRE(buffer);
  CHECK(N_VBufPack(y, buffer));  // straight from the device, and complete on return
  FILE* file = fopen(path, "wb");
  bool written = file && fwrite(&header, sizeof header, 1, file) == 1 &&
                 fwrite(buffer, (size_t)header.bytes, 1, file) == 1;
  if (file && fclose(file) != 0) written = false;  // a full disk may show only now
  report(path, written ? NULL : strerror(errno));
  free(buffer);
  return written;
}

// These two return what is wrong, or NULL.
static const char* read_bytes(FILE* file, void* buffer, size_t bytes) {
  if (fread(buffer, bytes, 1, file) == 1) return NULL;
  return ferror(file) ? strerror(errno) : "the checkpoint is cut short";
}

static const char* read_contents(FILE* file, sunrealtype* t, N_Vector y) {
  const Header wanted = header_for(0, y);
  Header found;
  const char* problem = read_bytes(file, &found, sizeof found);
  if (problem) return problem;
  if (memcmp(found.signature, wanted.signature, sizeof found.signature) != 0)
    return "not a checkpoint";
  if (found.length != wanted.length || found.bytes != wanted.bytes)
    return "the checkpoint has another length or precision";

  void* buffer = malloc((size_t)wanted.bytes);
  REQUIRE(buffer);
  problem = read_bytes(file, buffer, (size_t)wanted.bytes);
  if (!problem) {
    CHECK(N_VBufUnpack(y, buffer));
    *t = (sunrealtype)found.t;
  }
  free(buffer);
  return problem;
}

bool read_checkpoint(const char* path, sunrealtype* t, N_Vector y) {
  FILE* file = fopen(path, "rb");
  if (!file) return report(path, strerror(errno));
  const char* problem = read_contents(file, t, y);
  (void)fclose(file);
  return report(path, problem);
}
