#ifndef GNOMON_EXPORT_H
#define GNOMON_EXPORT_H

/* The library hides every symbol that lacks this mark. */
#define GNOMON_EXPORT __attribute__((visibility("default")))

#endif
