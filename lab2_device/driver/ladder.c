#include "../rungs/vector_add.h"
#include "lab.h"

static const add_kernels textbook = {textbook_add}, tuned = {tuned_add}, starter = {solve};

const lab_rung add_ladder[] = {
    {"textbook", "vector addition, one element a thread", &textbook, 10, false},
    {"tuned", "vector addition, four elements a thread", &tuned, 3, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 10, true},
    {0}};
