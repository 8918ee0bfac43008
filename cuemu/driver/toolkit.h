/* libexec/cuemu, which stands in for the CUDA Toolkit's folder. */
#pragma once

#include <stdbool.h>

#include "words.h"

/* What builds look for in the output of nvcc --version. */
#define NVCC_VERSION                                                                               \
    "It answers for nvcc: NVIDIA (R) Cuda compiler driver\n"                                       \
    "Cuda compilation tools, release 13.0, V13.0.0\n"
#define NVCC_MACROS                                                                                \
    "-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",         \
        "-D__CUDACC_VER_BUILD__=0"

/* It dies if there is none. */
const char *kit_file(const char *name);
bool has_kit_file(const char *name);

/* The g++ that built the emulator. */
const char *default_compiler(void);

/* The exit code for a part of CUDA that the emulator lacks. A grader sets its own, to tell that
 * from a mistake. */
int unsupported_status(void);

/* NVIDIA's own headers would hide the emulator's, so their folder is left out, and CCCL's is put
 * behind the emulator's. `flag` is -I or -isystem. */
void add_include_folder(word_list *preprocessor, const char *flag, const char *folder);

/* For -lNAME. It dies on one of NVIDIA's that the emulator lacks. */
void add_library(word_list *linker, const char *name);

/* It dies if the log of a failure shows that a library is the cause. */
void explain_missing_library(const char *log);

/* The lines of nvcc -v that CMake reads. */
void describe_toolkit(const char *linker);
