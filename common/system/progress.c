#include "progress.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

/* A thread draws the line, so that it keeps moving during one long kernel or library call.
 * stderr's own lock guards this state. */
static struct {
    char label[64];
    double started_ms, fraction;
    bool active, visible, has_thread;
} line;

void progress_erase(void) {
    if (line.visible) fputs("\r\033[K", stderr);
    line.visible = false;
}

static void make_way(bool for_good) {
    progress_erase();
    if (for_good) line.active = false;
}

static void *draw_forever(void *unused) {
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = 250000000}, NULL);
        flockfile(stderr);
        double seconds = (host_clock_ms() - line.started_ms) / 1000;
        if (line.active && seconds >= 2) {
            fprintf(stderr, "\r%s: %.0f s", line.label, seconds);
            if (line.fraction > 0) fprintf(stderr, ", %.0f%%", 100 * line.fraction);
            fputs("\033[K", stderr);
            line.visible = true;
        }
        funlockfile(stderr);
    }
    return unused;
}

void progress_begin(const char *label) {
    if (!isatty(STDERR_FILENO)) return;
    flockfile(stderr);
    snprintf(line.label, sizeof line.label, "%s", label);
    if (!line.active) line.started_ms = host_clock_ms();
    line.fraction = 0;
    line.active = true;
    before_each_message(make_way);
    pthread_t thread;
    if (!line.has_thread && pthread_create(&thread, NULL, draw_forever, NULL) == 0) {
        pthread_detach(thread);
        line.has_thread = true;
    }
    funlockfile(stderr);
}

void progress_set(double fraction) {
    flockfile(stderr);
    line.fraction = fraction;
    funlockfile(stderr);
}

void progress_end(void) {
    flockfile(stderr);
    make_way(true);
    funlockfile(stderr);
}
