# Sets gnomon_version from the public header, the one place where it is written.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/gnomon/gnomon.h" gnomon_version
     REGEX "^#define GNOMON_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM gnomon_version REPLACE "^.* " "")
list(JOIN gnomon_version "." gnomon_version)
