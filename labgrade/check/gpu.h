/* The GPU that solutions run on, if there is one. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool is_there;
    int major, minor;
    char name[128], uuid[48];
    char driver_folder[512];
    char why_not[160];
} gpu_card;

/* Asks the driver, in a process of its own. A card counts only if nvcc can build for it here. */
gpu_card find_gpu(int index);

/* Waits until no other labgrade on this machine uses the card. Closing the result releases it. */
int lock_gpu(const gpu_card *card);
