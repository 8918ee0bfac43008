#include "usage.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text.h"

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { STATE = 3, FIRST_TIME = 14, LAST_TIME = 17, THREADS = 20 };

typedef struct {
    char text[4096];
} proc_file;

/* Empty if the process has gone. */
static proc_file read_proc(pid_t pid, const char *name) {
    proc_file file = {{0}};
    int descriptor = open(format_short("/proc/%d/%s", pid, name).text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return file;
    if (read(descriptor, file.text, sizeof file.text - 1) < 0) file.text[0] = '\0';
    close(descriptor);
    return file;
}

static void for_each_child(pid_t parent, void (*visit)(pid_t, tree_usage *), tree_usage *usage) {
    proc_file children = read_proc(parent, format_short("task/%d/children", parent).text);
    char *at = children.text;
    for (long child; (child = strtol(at, &at, 10)) > 0;) visit((pid_t)child, usage);
}

static void add_usage(pid_t pid, tree_usage *usage) {
    proc_file file = read_proc(pid, "stat");
    const char *field = strrchr(file.text, ')'); /* the name before it may hold anything */
    for (int n = STATE; n <= THREADS && field && (field = strchr(field, ' ')); n++) {
        field++;
        if (n == STATE) usage->is_runnable |= *field == 'R' || *field == 'D';
        if (n >= FIRST_TIME && n <= LAST_TIME)
            usage->processor_seconds += strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK);
        if (n == THREADS) usage->threads += strtol(field, NULL, 10);
    }
    file = read_proc(pid, "status");
    for (const char *const *name = (const char *[]){"\nVmRSS:", "\nVmSwap:", "\nVmPTE:", NULL};
         *name; name++)
        if ((field = strstr(file.text, *name)))
            usage->memory_bytes += 1024 * strtod(field + strlen(*name), NULL);
    for_each_child(pid, add_usage, usage);
}

tree_usage measure_tree(pid_t root) {
    tree_usage usage = {0};
    add_usage(root, &usage);
    return usage;
}

/* Stopped first, it can start no further child. */
static void end(pid_t pid, tree_usage *unused) {
    kill(pid, SIGSTOP);
    for_each_child(pid, end, unused);
    kill(pid, SIGKILL);
}

void kill_tree(pid_t root) { end(root, NULL); }
