#pragma once

// The most threads that a parallel region of the host backend may have.
int gn_host_threads(void);
