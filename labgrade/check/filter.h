/* The system calls that a running solution may not make, as a seccomp filter. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

/* NVIDIA's driver needs shared mappings. Nothing else does, and they would hide memory. */
struct sock_fprog solution_filter(bool on_gpu);
