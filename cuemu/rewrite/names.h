/* What each name in a file has been declared as. Scopes and overloads are not told apart, so a name
 * may be several things, and a rule holds against it only if it is nothing else. */
#pragma once

#include <stddef.h>

enum {
    HOST_FUNCTION = 1,
    HOST_CONSTEXPR = 2, /* a function of the program's own */
    DEVICE_FUNCTION = 4,
    BOTH_FUNCTION = 8, /* __host__ __device__, or CUDA's own */
    KERNEL = 16,
    DEVICE_PROTOTYPE = 32,
    BOTH_PROTOTYPE = 64,
    HOST_VARIABLE = 128, /* the program's own, and no constant that the compiler can fill in */
    DEVICE_VARIABLE = 256,
    OTHER_NAME = 512,
    HOST_CONSTANT = 2048,
    CONSTANT_VARIABLE = 4096, /* __constant__, beside DEVICE_VARIABLE */
    MAY_BE_WORKED_OUT =
        1024 /* by the compiler: a constexpr function, or the C library's mathematics */
};

typedef struct {
    void *tree;
} name_table;

/* The table points into `source`, which is preprocessed CUDA. */
name_table declared_names(const char *source);
void free_names(name_table *names);

void add_name(name_table *names, const char *name, size_t length, unsigned meaning);
unsigned meanings_of(const name_table *names, const char *name, size_t length);
