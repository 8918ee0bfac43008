/* Choosing between the GPU and the emulator. They are two programs, bin/lab and libexec/lab.emu:
 * linked into one, their template kernels would be merged. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lab.h"
#include "text.h"

enum { BACKEND_AUTO, BACKEND_GPU, BACKEND_EMU };

/* How bin/lab tells its sibling why it was called. */
static const char cause_variable[] = "LAB_NO_GPU_CAUSE", remedy_variable[] = "LAB_NO_GPU_REMEDY";

static char *find_sibling(const char *name, const char *suffix) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) die(EXIT_CANNOT, "cannot find this program's own path: %s.", strerror(errno));
    char *path = text_format("%s/../libexec/%s.%s", dirname(self), name, suffix);
    free(self);
    return path;
}

void lab_become_window(const lab_session *lab, const char *package) {
    flags_exclude(&lab->flags, "window",
                  "verify output report save-input json brief repeat sanitize profile");
    if (lab->first_variant != lab->last_variant)
        die(EXIT_BAD_INPUT, "--window takes one variant, not all.");
    const char *display = getenv("DISPLAY");
    if (!display || !*display)
        die(EXIT_CANNOT, "--window needs a display, and DISPLAY is not set.\nOver ssh, add -X. "
                         "Without a screen, use --output FILE.png.");
    execv(find_sibling(lab->info->name, "window"), lab->argv);
    die(EXIT_CANNOT,
        "cannot start the window: %s. If it was left out of this build, install %s (make setup) "
        "and run make.",
        strerror(errno), package);
}

static _Noreturn void become_emulator(const lab_session *lab) {
    char *sibling = find_sibling(lab->sibling, "emu");
    if (setenv(cause_variable, lab->no_gpu.cause, 1) == 0 &&
        setenv(remedy_variable, lab->no_gpu.remedy, 1) == 0)
        execv(sibling, lab->argv);
    die(EXIT_CANNOT,
        "cannot start the emulator build %s: %s. Keep libexec beside bin, or run make.", sibling,
        strerror(errno));
}

static void become_checker(const lab_session *lab, int backend) {
    if (backend == BACKEND_GPU)
        die(EXIT_BAD_INPUT,
            "--sanitize, --profile and --estimate run on the emulator, not under --backend gpu. "
            "On a GPU, NVIDIA's compute-sanitizer and ncu do that.");
    if (lab_has_checker()) {
        lab_start_checker(lab);
        return;
    }
    char *sibling = find_sibling(lab->sibling, "check");
    execv(sibling, lab->argv);
    die(EXIT_CANNOT, "cannot start the checker build %s: %s. Keep libexec beside bin, or run make.",
        sibling, strerror(errno));
}

static diagnosis why_emulated(void) {
    diagnosis why = {"this program was built without nvcc",
                     "Install the CUDA Toolkit, put nvcc on the PATH, and run make."};
    const char *cause = getenv(cause_variable), *remedy = getenv(remedy_variable);
    if (cause && remedy) {
        snprintf(why.cause, sizeof why.cause, "%s", cause);
        snprintf(why.remedy, sizeof why.remedy, "%s", remedy);
    }
    return why;
}

void lab_start(lab_session *lab) {
    static const char *const backends[] = {"auto", "gpu", "emu", NULL};
    int backend = flag_choice(&lab->flags, "backend", backends, BACKEND_AUTO);
    if (lab->verifying) return;
    if (lab->sanitize || lab->profile || lab->estimating) {
        become_checker(lab, backend);
        backend = BACKEND_EMU;
    }
    lab->emulated = device_is_emulator();
    if (backend == BACKEND_EMU && !lab->emulated) become_emulator(lab);

    lab->probe = device_open(lab->device_index);
    int count = lab->probe.count;
    if (!lab->emulated && lab->probe.status != 0)
        lab->no_gpu = diagnose(lab->probe, read_machine_signs(""));
    if (lab->emulated && backend != BACKEND_EMU) lab->no_gpu = why_emulated();
    if (count > 0 && lab->device_index >= count)
        die(EXIT_CANNOT, "there is no device %d: %s has %d, numbered from 0.", lab->device_index,
            lab->emulated ? "the emulator" : "this machine", count);

    if (*lab->no_gpu.cause) {
        if (backend == BACKEND_GPU)
            die(EXIT_CANNOT, "no usable GPU: %s.\n%s", lab->no_gpu.cause, lab->no_gpu.remedy);
        if (!lab->emulated) become_emulator(lab);
        if (!lab->no_header) notice("using the CPU emulator, because %s.", lab->no_gpu.cause);
    }
    device_must(lab->probe.status);
    lab->device = device_describe(lab->device_index);
}
