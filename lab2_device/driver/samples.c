#include "samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../rungs/vector_add.h"
#include "host.h"
#include "text.h"

enum { REPEATS = 5, LAUNCHES = 1000, PATTERN_STREAM = 2 };

typedef struct {
    const char *name, *idea;
    void (*copy)(void *to, const void *from, size_t bytes);
    bool pinned;
} route;

static const route routes[] = {
    {"pageable-up", "host to device, from ordinary memory", device_upload, false},
    {"pageable-down", "device to host, into ordinary memory", device_download, false},
    {"pinned-up", "host to device, from pinned memory", device_upload, true},
    {"pinned-down", "device to host, into pinned memory", device_download, true},
    {"device-copy", "device to device; bytes read plus bytes written", device_copy, false}};

static double time_copies(const lab_session *lab, const route *way, void *to, const void *from,
                          size_t bytes) {
    int repeats = lab->repeat ? lab->repeat : REPEATS;
    double *times = host_alloc((size_t)repeats, sizeof *times);
    way->copy(to, from, bytes); /* the first copy also maps pages */
    for (int i = 0; i < repeats; i++) {
        device_timer_start();
        way->copy(to, from, bytes);
        times[i] = device_timer_stop_ms();
    }
    double ms = median(times, repeats);
    free(times);
    return ms;
}

static void sample_route(const lab_session *lab, lab_record *record, const route *way,
                         const float *pattern, size_t bytes) {
    void *host = way->pinned ? device_alloc_pinned(bytes) : host_alloc(bytes, 1);
    void *d_to = device_alloc(bytes), *d_from = device_alloc(bytes);
    bool from_host = way->copy == device_upload, to_host = way->copy == device_download;
    if (from_host) memcpy(host, pattern, bytes);
    else memset(host, 0xFF, bytes);
    device_upload(d_from, pattern, bytes);
    device_poison(d_to, bytes);

    lab_run *run = record_add_run(record, way->name, way->idea);
    run->kernel_ms = run->total_ms =
        time_copies(lab, way, to_host ? host : d_to, from_host ? host : d_from, bytes);
    if (!to_host) device_download(memset(host, 0xFF, bytes), d_to, bytes);
    run->verdict = memcmp(host, pattern, bytes) == 0
                       ? (lab_verdict){.passed = true}
                       : verdict_failure("The bytes changed on the way.");
    if (!lab->emulated || lab->estimating)
        run->rate = (from_host || to_host ? 1e-6 : 2e-6) * (double)bytes / run->kernel_ms;

    device_free(d_to);
    device_free(d_from);
    if (way->pinned) device_free_pinned(host);
    else free(host);
}

void sample_bandwidth(const lab_session *lab, lab_record *record) {
    /* Large enough that a copy on the device does not stay in its cache. */
    double wanted = lab->estimating ? 0x1p26
                    : lab->emulated ? 0x1p22
                                    : fmax(0x1p25, 4.0 * (double)lab->device.l2_cache);
    size_t count =
        (size_t)fmin(wanted, fmin(device_free_bytes(), host_free_bytes()) / 8) / sizeof(float) + 1;
    float *pattern = host_alloc(count, sizeof *pattern);
    random_fill(pattern, count, lab->seed, PATTERN_STREAM, (lab_range){-1, 1});
    size_t bytes = count * sizeof *pattern;
    fact_show_as(fact_whole(&record->problem, "copy_bytes", "copies", (int64_t)bytes),
                 "%s MiB each", format_figure((double)bytes / 0x1p20).text);
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        sample_route(lab, record, &routes[i], pattern, bytes);
    free(pattern);
}

static void sample_launches(lab_record *record, const char *name, const char *idea, bool wait) {
    unsigned *d_counter = device_alloc(sizeof *d_counter), counter;
    device_zero(d_counter, sizeof counter);
    device_must(count_launch(d_counter)); /* the first launch also loads the kernel */
    device_zero(d_counter, sizeof counter);
    device_wait();
    double start = device_clock_ms();
    for (int i = 0; i < LAUNCHES; i++) {
        device_must(count_launch(d_counter));
        if (wait) device_wait();
    }
    device_wait();
    lab_run *run = record_add_run(record, name, idea);
    run->kernel_ms = run->total_ms = (device_clock_ms() - start) / LAUNCHES;
    device_download(&counter, d_counter, sizeof counter);
    run->verdict = counter == LAUNCHES || record->is_unchecked
                       ? (lab_verdict){.passed = true}
                       : verdict_failure("%d launches counted to %u.", LAUNCHES, counter);
    device_free(d_counter);
}

void sample_latency(lab_record *record) {
    sample_launches(record, "launch", "one of many launches in a row", false);
    sample_launches(record, "launch-wait", "a launch, and waiting for it", true);
}
