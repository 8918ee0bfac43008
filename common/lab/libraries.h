/* Keeps OpenBLAS and OpenMP within `ulimit`, which a cluster's login node often sets. */
#pragma once

/* OpenMP exits with 1 when it cannot get memory or a thread. After this, that becomes 3. */
void watch_library_exits(void);

/* What OpenBLAS will take at its first call, if that counts against a limit. */
double library_reserve_bytes(void);
