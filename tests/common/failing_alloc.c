/* Preloaded, this makes allocation number FAIL_AT fail, counted from the start of main. At exit it
 * writes their total to the file that COUNT_INTO names. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): these are glibc's names */
void *__libc_malloc(size_t size), *__libc_calloc(size_t nmemb, size_t size),
    *__libc_realloc(void *ptr, size_t size);

typedef int main_function(int argc, char **argv, char **environment);
static main_function *real_main;
static atomic_long made;
static long fail_at = -1;

static bool fails(void) {
    if (fail_at < 0 || ++made != fail_at) return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) { return fails() ? NULL : __libc_malloc(size); }
void *calloc(size_t nmemb, size_t size) { return fails() ? NULL : __libc_calloc(nmemb, size); }
void *realloc(void *ptr, size_t size) { return fails() ? NULL : __libc_realloc(ptr, size); }

static int counted_main(int argc, char **argv, char **environment) {
    const char *number = getenv("FAIL_AT"), *path = getenv("COUNT_INTO");
    fail_at = number ? strtol(number, NULL, 10) : 0;
    int status = real_main(argc, argv, environment);
    fail_at = -1;
    FILE *out = path ? fopen(path, "w") : NULL;
    if (out && (fprintf(out, "%ld", (long)made) < 0 || fclose(out) != 0)) abort();
    return status;
}

int __libc_start_main(main_function *start, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    __typeof__(__libc_start_main) *next = dlsym(RTLD_NEXT, "__libc_start_main");
    real_main = start;
    return next(counted_main, argc, argv, init, fini, loader_fini, stack_end);
}
/* NOLINTEND(bugprone-reserved-identifier) */
