#include "host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "text.h"

/* The number after `key` at the start of a line, or `otherwise`. */
static double number_in_file(const char *path, const char *key, double otherwise) {
    FILE *file = fopen(path, "r");
    if (!file) return otherwise;
    char line[256], *end;
    double value = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        double number = strtod(line + strlen(key), &end);
        if (end > line + strlen(key)) value = number;
        break;
    }
    fclose(file);
    return value;
}

static double number_in_cgroup(const char *group, const char *name, const char *key,
                               double otherwise) {
    char *path = text_format("/sys/fs/cgroup%s/%s", group, name);
    double value = number_in_file(path, key, otherwise);
    free(path);
    return value;
}

/* Containers and Slurm jobs are killed at their cgroup's limit, or at that of one above it. */
static double cgroup_free_bytes(void) {
    char line[1024] = "";
    FILE *file = fopen("/proc/self/cgroup", "r");
    while (file && fgets(line, sizeof line, file) && strncmp(line, "0::", 3) != 0) continue;
    if (file) fclose(file);
    if (strncmp(line, "0::", 3) != 0) return INFINITY;
    char *group = line + 3;
    group[strcspn(group, "\n")] = '\0';
    double least = INFINITY;
    for (;;) {
        least = fmin(least, number_in_cgroup(group, "memory.max", "", INFINITY) -
                                number_in_cgroup(group, "memory.stat", "anon ", 0));
        char *slash = strrchr(group, '/');
        if (!slash) return least;
        *slash = '\0';
    }
}

double host_free_bytes(void) {
    double bytes = 1024 * number_in_file("/proc/meminfo", "MemAvailable:", INFINITY);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur -
                                1024 * number_in_file("/proc/self/status", "VmSize:", 0));
    return fmax(0, fmin(bytes, cgroup_free_bytes()));
}

bool host_has_room(double bytes, const char *what, lab_error *error) {
    double room = fmin(host_free_bytes(), 0x1p62);
    return bytes <= room || fail(error, EXIT_CANNOT, "%s needs %s of host memory, and %s are free.",
                                 what, format_bytes(bytes).text, format_bytes(room).text);
}

static void *or_die(void *memory, size_t count, size_t size) {
    if (!memory)
        die(EXIT_CANNOT, "cannot allocate %s of host memory.",
            format_bytes((double)count * (double)size).text);
    return memory;
}

void *host_alloc(size_t count, size_t size) {
    return or_die(calloc(count ? count : 1, size), count, size);
}

void *host_resize(void *memory, size_t count, size_t size) {
    return or_die(reallocarray(memory, count, size), count, size);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
