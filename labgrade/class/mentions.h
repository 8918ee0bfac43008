/* The students that the name of a file or a folder mentions. */
#pragma once

#include "course.h"

typedef struct {
    student_match match;
    bool is_named_for; /* it begins with one, and at most a dot or a _ and more follows */
} mention;

mention find_mention(const course *class, const char *name);

/* The students that either could mean. An ID settles which of two namesakes a name means. */
student_match either_match(const course *class, student_match a, student_match b);

bool is_among(student_match match, size_t place);
