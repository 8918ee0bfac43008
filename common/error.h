/* Exit codes and messages. Parsers return a lab_error; drivers end the program with die(). */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    EXIT_AGREES = 0,
    EXIT_WRONG = 1,     /* a result is wrong */
    EXIT_BAD_INPUT = 2, /* a flag or a file is at fault */
    EXIT_CANNOT = 3     /* this machine is */
};

typedef struct {
    int status;
    char message[2560];
} lab_error;

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Fills in `error`. Always false, so that a caller can `return fail(...)`. */
bool fail(lab_error *error, int status, const char *format, ...) PRINTF_LIKE(3);

/* Both write "program: message" to stderr. */
void notice(const char *format, ...) PRINTF_LIKE(1);
__attribute__((noreturn)) void die(int status, const char *format, ...) PRINTF_LIKE(2);

__attribute__((noreturn)) void die_of(const lab_error *error);

void set_program_name(const char *name);

/* For the line of progress, which must make way. The hook runs under stderr's lock. */
void before_each_message(void (*hook)(bool is_last));

/* Dies if anything written to stdout was lost. */
void flush_stdout(void);

#ifdef __cplusplus
}
#endif
