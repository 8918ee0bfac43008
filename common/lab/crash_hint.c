#include "crash_hint.h"

#include <signal.h>
#include <unistd.h>

/* The handler is reset as it starts, so the signal then ends the program as it would have. */
static void on_crash(int number) {
    static const char hint[] = "Your starter.cu crashed. Add --sanitize to find the line.\n";
    ssize_t written = write(STDERR_FILENO, hint, sizeof hint - 1);
    (void)written;
    raise(number);
}

/* The checker's own handlers say more, and are left in place. */
void crash_hint_set(bool on) {
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction now,
        wanted = {.sa_handler = on ? on_crash : SIG_DFL, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        if (sigaction(crashes[i], NULL, &now) == 0 && now.sa_handler == (on ? SIG_DFL : on_crash))
            sigaction(crashes[i], &wanted, NULL);
}
