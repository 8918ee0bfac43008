/* Keeps every access that a trial's kernels make, and counts them. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"
#include "judge.h"

enum { MOST_ACCESSES = 1 << 19, WARP = 32, SECTOR = 32 };

typedef struct {
    cuemu_access access;
    long block;        /* counted over all the launches */
    long thread, turn; /* a turn is the access's place in the trial, and later on its line */
} event;

static event *events;
static size_t count;
static long launched_threads, blocks_before, blocks_so_far;
static cuemu_launch launch;

static long place_in(const unsigned *extent, const unsigned *index) {
    return ((long)index[2] * extent[1] + index[1]) * extent[0] + index[0];
}

static long volume_of(const unsigned *extent) { return (long)extent[0] * extent[1] * extent[2]; }

static bool note_launch(const cuemu_launch *begun) {
    launch = *begun;
    if (launch.is_refused) return true;
    blocks_before = blocks_so_far;
    blocks_so_far += volume_of(launch.grid);
    launched_threads += volume_of(launch.grid) * volume_of(launch.block);
    return true;
}

static void note_access(const cuemu_access *access) {
    if (count == MOST_ACCESSES) {
        printf("Not yet. The kernels use memory over %d times, last at %s:%d. Is a loop endless?\n",
               MOST_ACCESSES, access->file, access->line);
        flush_stdout();
        _Exit(EXIT_WRONG);
    }
    events[count] = (event){*access, blocks_before + place_in(launch.grid, access->block),
                            place_in(launch.block, access->thread), (long)count};
    count++;
}

void watch_kernels(void) {
    events = host_alloc(MOST_ACCESSES, sizeof *events);
    cuemu_watch_launches(note_launch);
    cuemu_watch_accesses(note_access);
}

void forget_accesses(void) { count = 0, launched_threads = 0; }

const cuemu_access *last_write_to(const float *cell, int *writes) {
    const cuemu_access *last = NULL;
    *writes = 0;
    for (const event *e = events; e < events + count; e++)
        if (e->access.is_write && (uintptr_t)cell - (uintptr_t)e->access.address < e->access.bytes)
            last = &e->access, ++*writes;
    return last;
}

/* Sorting by up to five numbers brings together the accesses that count as one. */
typedef struct {
    long parts[5];
} key;

static int compare_keys(const void *a, const void *b) {
    const key *x = a, *y = b;
    int i = 0;
    while (i < 4 && x->parts[i] == y->parts[i]) i++;
    return (x->parts[i] > y->parts[i]) - (x->parts[i] < y->parts[i]);
}

static long most_by_one_thread(bool in_shared, key *keys) {
    size_t used = 0;
    for (const event *e = events; e < events + count; e++)
        if (e->access.is_shared == in_shared) keys[used++] = (key){{e->block, e->thread}};
    qsort(keys, used, sizeof *keys, compare_keys);
    long most = 0, run = 0;
    for (size_t i = 0; i < used; i++) {
        run = i && compare_keys(&keys[i], &keys[i - 1]) == 0 ? run + 1 : 1;
        if (run > most) most = run;
    }
    return most;
}

/* A warp's request is each lane's nth pass through one instruction. */
static long count_sectors(key *keys) {
    size_t used = 0;
    for (const event *e = events; e < events + count; e++)
        if (!e->access.is_shared)
            keys[used++] = (key){{e->block, (long)e->access.instruction, e->thread, e->turn,
                                  (long)e->access.address / SECTOR}};
    qsort(keys, used, sizeof *keys, compare_keys);
    key last = {{-1}};
    for (long i = 0, pass = 0; i < (long)used; i++) {
        key own = {{keys[i].parts[0], keys[i].parts[1], keys[i].parts[2]}};
        pass = compare_keys(&own, &last) == 0 ? pass + 1 : 0;
        last = own;
        keys[i].parts[2] /= WARP, keys[i].parts[3] = pass;
    }
    qsort(keys, used, sizeof *keys, compare_keys);
    long sectors = 0;
    for (size_t i = 0; i < used; i++) sectors += !i || compare_keys(&keys[i], &keys[i - 1]) != 0;
    return sectors;
}

long cost_of(cost which) {
    if (which == THREADS) return launched_threads;
    long total = 0;
    if (which == GLOBAL_READS || which == GLOBAL_WRITES || which == ATOMICS) {
        for (const event *e = events; e < events + count; e++)
            total += which == ATOMICS
                         ? e->access.is_atomic
                         : !e->access.is_shared && e->access.is_write == (which == GLOBAL_WRITES);
        return total;
    }
    key *keys = host_alloc(count + 1, sizeof *keys);
    total = which == SECTORS ? count_sectors(keys)
                             : most_by_one_thread(which == SHARED_BY_ONE_THREAD, keys);
    free(keys);
    return total;
}
