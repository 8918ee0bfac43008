/* What a process and its descendants use, from /proc. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    double processor_seconds, memory_bytes;
    long threads;
    bool is_runnable; /* one of them is running, or waits for a processor or a disk */
} tree_usage;

tree_usage measure_tree(pid_t root);
void kill_tree(pid_t root);
