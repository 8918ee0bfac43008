#include "gpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../base.h"
#include "../scratch.h"

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76, UUID_BYTES = 16, LOCK_POLL_US = 50000 };

/* Returns why the card cannot be used, or NULL. */
static const char *ask_driver(int index, gpu_card *card) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver) return "this machine has no NVIDIA driver";
    int (*start)(unsigned) = dlsym(driver, "cuInit");
    int (*get)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
    int (*attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    int (*identity)(unsigned char *, int) = dlsym(driver, "cuDeviceGetUuid");
    int device;
    unsigned char uuid[UUID_BYTES];
    Dl_info library;
    if (!start || !get || !name || !attribute || !identity || !dladdr(start, &library))
        return "the NVIDIA driver is too old";
    if (start(0) != 0) return "the NVIDIA driver finds no GPU";
    if (get(&device, index) || name(card->name, sizeof card->name, device) ||
        attribute(&card->major, ATTRIBUTE_MAJOR, device) ||
        attribute(&card->minor, ATTRIBUTE_MINOR, device) || identity(uuid, device))
        return textf("there is no GPU %d", index);
    for (int i = 0; i < UUID_BYTES; i++) snprintf(card->uuid + 2 * i, 3, "%02x", uuid[i]);
    snprintf(card->driver_folder, sizeof card->driver_folder, "%s",
             dirname(textf("%s", library.dli_fname)));
    if (!find_program("nvcc")) return "nvcc is not on the PATH";
    return exists(suite_path("libexec/labgrade/worker.gpu.o")) ? NULL
                                                               : "labgrade was built without nvcc";
}

gpu_card find_gpu(int index) {
    gpu_card card = {0};
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) die(EXIT_CANNOT, "cannot start a process: %s.", strerror(errno));
    if (child == 0) {
        const char *why_not = ask_driver(index, &card);
        card.is_there = !why_not;
        if (why_not) snprintf(card.why_not, sizeof card.why_not, "%s", why_not);
        _exit(write(ends[1], &card, sizeof card) != sizeof card);
    }
    close(ends[1]);
    if (read(ends[0], &card, sizeof card) != sizeof card)
        card = (gpu_card){.why_not = "the NVIDIA driver crashed"};
    close(ends[0]);
    waitpid(child, NULL, 0);
    return card;
}

/* In /tmp and not TMPDIR, because every user must find the same file. */
int lock_gpu(const gpu_card *card) {
    const char *path = textf("/tmp/labgrade-gpu-%s.lock", card->uuid);
    int lock = open(path, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    if (lock >= 0) (void)fchmod(lock, 0444);
    else lock = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    while (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (lock < 0 || errno != EWOULDBLOCK)
            die(EXIT_CANNOT, "cannot lock %s: %s.", path, strerror(errno));
        stop_if_interrupted();
        usleep(LOCK_POLL_US);
    }
    return lock;
}
