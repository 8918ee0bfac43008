#include "error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program = "lab";
static void (*make_way)(bool is_last);

void before_each_message(void (*hook)(bool is_last)) { make_way = hook; }

void set_program_name(const char *name) { program = name; }

bool fail(lab_error *error, int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

static void say(bool is_last, const char *format, va_list arguments) {
    fflush(stdout);
    flockfile(stderr);
    if (make_way) make_way(is_last);
    fprintf(stderr, "%s: ", program);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
}

void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(true, format, arguments);
    va_end(arguments);
    exit(status);
}

void die_of(const lab_error *error) { die(error->status, "%s", error->message); }

void flush_stdout(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_CANNOT, "cannot write to standard output: %s.", strerror(errno));
}
