#include "diagnose.h"

#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text.h"

/* CUDA's own numbers. */
enum {
    OUT_OF_MEMORY = 2,
    INSUFFICIENT_DRIVER = 35,
    DEVICES_UNAVAILABLE = 46,
    INVALID_DEVICE_FUNCTION = 98,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    NO_KERNEL_IMAGE = 209,
    UNSUPPORTED_PTX = 222,
    DRIVER_MISMATCH = 803
};

static bool exists(const char *root, const char *name) {
    char *path = text_format("%s%s", root, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool any_file_holds(const char *root, const char *name, const char *word) {
    char *pattern = text_format("%s%s", root, name), line[256];
    glob_t paths = {0};
    bool found = false;
    if (glob(pattern, 0, NULL, &paths) == 0) {
        for (size_t i = 0; i < paths.gl_pathc && !found; i++) {
            FILE *file = fopen(paths.gl_pathv[i], "r");
            if (!file) continue;
            found = fgets(line, sizeof line, file) && strcasestr(line, word);
            fclose(file);
        }
    }
    globfree(&paths);
    free(pattern);
    return found;
}

machine_signs read_machine_signs(const char *root) {
    return (machine_signs){.nvidia_card =
                               any_file_holds(root, "/sys/bus/pci/devices/*/vendor", "0x10de"),
                           .nouveau = exists(root, "/sys/module/nouveau"),
                           .nvidia_module = exists(root, "/proc/driver/nvidia/version"),
                           .wsl = any_file_holds(root, "/proc/sys/kernel/osrelease", "microsoft"),
                           .wsl_gpu = exists(root, "/dev/dxg"),
                           .visible_devices = getenv("CUDA_VISIBLE_DEVICES")};
}

static PRINTF_LIKE(2) diagnosis because(const char *remedy, const char *cause, ...) {
    diagnosis result;
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(result.cause, sizeof result.cause, cause, arguments);
    va_end(arguments);
    snprintf(result.remedy, sizeof result.remedy, "%s", remedy);
    return result;
}

/* CUDA found no driver library, or one with no card behind it. */
static diagnosis diagnose_absence(device_probe probe, machine_signs signs) {
    if (signs.wsl && !signs.wsl_gpu)
        return because("Use WSL 2 (wsl --set-version, wsl --update) and install NVIDIA's driver "
                       "on Windows, not inside Linux.",
                       "this WSL has no GPU support");
    if (signs.wsl)
        return because("If the machine has an NVIDIA card, install its driver on Windows, not "
                       "inside Linux, then run wsl --shutdown.",
                       "Windows offers WSL no NVIDIA driver");
    if (!signs.nvidia_card && !signs.nvidia_module)
        return because("On a cluster, ask for a GPU node; on Colab, choose a GPU runtime. "
                       "Otherwise the emulator runs every lab.",
                       "this machine has no NVIDIA card");
    if (signs.nouveau && !signs.nvidia_module)
        return because("Install NVIDIA's driver, blacklist nouveau, and reboot.",
                       "the card is held by the nouveau driver, which has no CUDA");
    if (signs.nvidia_module)
        return because("In a container, start it with --gpus all; on a cluster, ask for a GPU; "
                       "otherwise reinstall NVIDIA's driver.",
                       "the NVIDIA driver is loaded, but its %s is out of this program's reach",
                       probe.driver_version ? "card" : "libcuda");
    return because("Install NVIDIA's driver and reboot. With Secure Boot, its module must be "
                   "signed.",
                   "there is an NVIDIA card, but no driver for it is loaded");
}

diagnosis diagnose(device_probe probe, machine_signs signs) {
    int status = probe.status;
    bool no_device = status == NO_DEVICE || (status == INVALID_DEVICE && probe.count == 0);
    if (no_device && signs.visible_devices)
        return because("Unset it, or set it to a number from nvidia-smi -L.",
                       "CUDA_VISIBLE_DEVICES='%s' hides every GPU",
                       format_excerpt(signs.visible_devices).text);
    if (no_device || probe.driver_version == 0) return diagnose_absence(probe, signs);
    if (status == INSUFFICIENT_DRIVER || status == UNSUPPORTED_PTX)
        return because("Update the driver, or rebuild with an older CUDA Toolkit.",
                       "the driver, for CUDA %d.%d, is older than this program's runtime, %d.%d",
                       probe.driver_version / 1000, probe.driver_version % 1000 / 10,
                       probe.runtime_version / 1000, probe.runtime_version % 1000 / 10);
    if (status == NO_KERNEL_IMAGE || status == INVALID_DEVICE_FUNCTION)
        return because(format_short("Rebuild with make ARCH=%d%d; an old card may need an older "
                                    "CUDA Toolkit.",
                                    probe.major, probe.minor)
                           .text,
                       "this program holds no code for a GPU of compute capability %d.%d",
                       probe.major, probe.minor);
    if (status == DRIVER_MISMATCH)
        return because("Reboot: this follows a driver update.",
                       "the driver's library and its kernel module differ in version");
    if (status == DEVICES_UNAVAILABLE || status == OUT_OF_MEMORY)
        return because("See nvidia-smi for who is using it, or choose another with --device.",
                       "the GPU is busy or full (%s)", probe.error_name);
    return because("See whether nvidia-smi works.", "CUDA does not start (%s)", probe.error_name);
}
