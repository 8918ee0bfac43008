#include "machine.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SPARE_DISK_BYTES = 16 << 20 };

bool was_ended_from_outside(const process *child) {
    int number = child->status - SIGNALLED;
    return child->has_ended && !child->over &&
           (number == SIGKILL || number == SIGTERM || number == SIGHUP || number == SIGINT ||
            number == SIGXCPU);
}

bool tells_of_a_shortage(const char *said) {
    const int errors[] = {ENOSPC, EDQUOT, ENOMEM, EAGAIN, ENFILE, EMFILE, EIO, ESTALE};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (strstr(said, textf(": %s\n", strerror(errors[i])))) return true;
    return strstr(said, textf("%s signal terminated", strsignal(SIGKILL))) ||
           strstr(said, textf("%s signal terminated", strsignal(SIGXCPU))) ||
           strstr(said, "out of memory allocating");
}

/* A failed compiler removes its files, so a disk that stopped it may have a little room again. */
void require_spare_disk(const char *scratch) {
    const char *path = textf("%s/room", scratch);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int error = file < 0 ? errno : posix_fallocate(file, 0, SPARE_DISK_BYTES);
    if (error) die(EXIT_CANNOT, "there is no room to compile in %s: %s.", scratch, strerror(error));
    close(file);
    unlink(path);
}

static rlim_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

void require_no_memory_limit(void) {
    if (limit_on(RLIMIT_AS) != RLIM_INFINITY || limit_on(RLIMIT_DATA) != RLIM_INFINITY)
        die(EXIT_CANNOT, "the solution ran out of memory under this shell's limit. Raise `ulimit "
                         "-v` and `ulimit -d`.");
}

void require_no_file_limit(size_t bytes) {
    if (limit_on(RLIMIT_FSIZE) < bytes)
        die(EXIT_CANNOT,
            "the compiler met this shell's limit on a file's size. Raise `ulimit -f`.");
}
