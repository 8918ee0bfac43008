#include "libraries.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "error.h"

/* OpenBLAS maps a buffer for each of its threads, and if that fails it tries again for ever. */
enum { BLAS_BUFFER_BYTES = 129 << 20, LIMIT_FOR_A_THREAD = 1 << 30 };

/* NULL in a lab that does not link OpenBLAS. */
__attribute__((weak)) int openblas_get_num_threads(void);

/* 0 if OpenBLAS has none to fear. */
static rlim_t address_space_limit(void) {
    struct rlimit limit;
    if (!openblas_get_num_threads || getrlimit(RLIMIT_AS, &limit) != 0) return 0;
    return limit.rlim_cur == RLIM_INFINITY ? 0 : limit.rlim_cur;
}

double library_reserve_bytes(void) { return address_space_limit() ? BLAS_BUFFER_BYTES : 0; }

/* OpenBLAS starts a thread for each core as it loads. This runs before that, too early for setenv,
 * so it starts the program again. */
static void limit_blas_threads(int argc, char **argv, char **environment) {
    static const char name[] = "OPENBLAS_NUM_THREADS=";
    (void)argc;
    rlim_t limit = address_space_limit();
    if (limit == 0) return;
    size_t count = 0;
    for (; environment[count]; count++)
        if (strncmp(environment[count], name, strlen(name)) == 0) return;

    char setting[64], *longer[count + 2];
    rlim_t threads = limit / LIMIT_FOR_A_THREAD;
    snprintf(setting, sizeof setting, "%s%d", name,
             threads < 1     ? 1
             : threads > 256 ? 256
                             : (int)threads);
    longer[0] = setting;
    memcpy(longer + 1, environment, (count + 1) * sizeof *longer);
    execve("/proc/self/exe", argv, longer); /* if it fails, this program goes on */
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = limit_blas_threads;

/* The stack holds this function, the C library's exit, and then whatever called that. */
static void on_any_exit(int status, void *unused) {
    (void)unused;
    void *stack[8];
    int depth = status == EXIT_FAILURE ? backtrace(stack, 8) : 0;
    Dl_info c_library, caller;
    for (int i = 2; i < depth && dladdr(stack[1], &c_library) && dladdr(stack[i], &caller); i++) {
        if (caller.dli_fbase == c_library.dli_fbase) continue;
        if (!strstr(caller.dli_fname, "/libgomp.so")) return;
        notice("this machine has no memory or threads left. Try OMP_NUM_THREADS=1, or a higher "
               "ulimit.");
        _exit(EXIT_CANNOT);
    }
}

void watch_library_exits(void) {
    void *frame; /* backtrace allocates at its first call, and later there may be no memory */
    if (backtrace(&frame, 1) < 1 || on_exit(on_any_exit, NULL) != 0)
        die(EXIT_CANNOT, "out of memory.");
}
