/* Why CUDA does not work on this machine, and what to do about it. */
#pragma once

#include "device.h"

typedef struct {
    bool nvidia_card; /* on the PCI bus */
    bool nouveau, nvidia_module, wsl, wsl_gpu;
    const char *visible_devices; /* CUDA_VISIBLE_DEVICES, or NULL */
} machine_signs;

typedef struct {
    char cause[256], remedy[256];
} diagnosis;

/* Looks at sys, proc and dev under `root`, which is "" for this machine. */
machine_signs read_machine_signs(const char *root);

/* For a probe that failed. */
diagnosis diagnose(device_probe probe, machine_signs signs);
