#include "crash_hint.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t is_on;

/* The handler is reset as it starts, so the signal then ends the program as it would have. */
static void on_crash(int number) {
    static const char hint[] = "Your starter.cu crashed. The fault is in that code, and not in "
                               "this machine. Add --sanitize to find the line.\n";
    ssize_t written = is_on ? write(STDERR_FILENO, hint, sizeof hint - 1) : 0;
    (void)written;
    raise(number);
}

/* Before the emulator sets its own handler, which passes on what it cannot explain. The checker's
 * are there already, say more, and are left in place. */
__attribute__((constructor)) static void watch_for_crashes(void) {
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction now, wanted = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        if (sigaction(crashes[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL)
            sigaction(crashes[i], &wanted, NULL);
}

void crash_hint_set(bool on) { is_on = on; }
