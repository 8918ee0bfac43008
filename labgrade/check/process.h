/* Child processes under limits. While labgrade waits for one, it watches all of them. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "../base.h"

typedef struct {
    double seconds;      /* of the processor, or of sleep; waiting for a busy machine is free */
    double memory_bytes; /* resident, in all its processes together */
    size_t kept_output;  /* about this much of the start and the end of what it prints */
} process_limits;

enum { MOST_THREADS = 64, MOST_OUTPUT_BYTES = 16 << 20 };
enum { SIGNALLED = 128, KILLED = SIGNALLED + SIGKILL };

typedef struct {
    word_list command, environment;
    const char *folder; /* or NULL for this one */
    process_limits limits;
    bool has_channel;        /* a socket, as its descriptor 3 */
    void (*prepare)(void *); /* or NULL. It runs in the child, just before the command */
    void *context;
} process_plan;

typedef enum { WITHIN_LIMITS, OVER_TIME, OVER_MEMORY, OVER_THREADS, OVER_OUTPUT } overrun;

typedef struct {
    pid_t pid;
    int channel, output;
    process_limits limits;
    double seconds, processor_seconds, looked_ms;
    size_t printed, tail_bytes;
    char *head, *tail;
    overrun over;
    bool has_ended;
    bool has_any_threads; /* and not only MOST_THREADS */
    int status;           /* its exit code, or SIGNALLED plus the signal, as a shell has it */
} process;

/* Frees the plan's lists. */
process *process_start(process_plan plan);

/* Moves bytes through the channel. False once the process has ended or has been stopped. */
bool process_send(process *child, const void *bytes, size_t count);
bool process_receive(process *child, void *bytes, size_t count);

/* Both leave it ended: one waits for that, and one kills it. */
void process_finish(process *child);
void process_stop(process *child);

/* What it has printed so far, made printable. */
const char *process_output(process *child);

/* How it ended, as in "ran for over 10 s". */
const char *process_fate(const process *child);

/* Adds NAME=VALUE for each of the variables, separated by spaces, that this process has. */
void pass_on(word_list *environment, const char *names);
