/* nvcc compiles a file twice: for the host, and with __CUDA_ARCH__ for the device. The emulator has
 * one program, so this joins the two preprocessed texts into one. */
#pragma once

#include <stdio.h>

void merge_passes(const char *host, const char *device, FILE *out);
