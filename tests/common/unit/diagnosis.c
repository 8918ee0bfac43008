/* Each way in which CUDA fails to start gets its own explanation. */
#include <stdio.h>

#include "../../unit.h"
#include "diagnose.h"
#include "outfile.h"

TEST(each_cause_is_named) {
    const device_probe no_driver = {.status = 35, .runtime_version = 13000};
    const device_probe no_device = {.status = 100, .driver_version = 13000};
    const machine_signs working = {.nvidia_card = true, .nvidia_module = true};
    const struct {
        device_probe probe;
        machine_signs signs;
        const char *cause, *remedy;
    } cases[] = {{no_driver, {0}, "no NVIDIA card", "GPU node"},
                 {no_driver, {.visible_devices = "0"}, "no NVIDIA card", "GPU node"},
                 {no_driver, {.nvidia_card = true, .nouveau = true}, "nouveau", "blacklist"},
                 {no_driver, {.nvidia_card = true}, "no driver", "Install"},
                 {no_driver, working, "libcuda", "--gpus"},
                 {no_driver, {.wsl = true}, "WSL has no GPU", "WSL 2"},
                 {no_driver, {.wsl = true, .wsl_gpu = true}, "Windows", "on Windows"},
                 {no_device,
                  {.nvidia_card = true, .visible_devices = "7"},
                  "CUDA_VISIBLE_DEVICES='7'",
                  "Unset"},
                 {{.status = 35, .driver_version = 12040, .runtime_version = 13000},
                  working,
                  "12.4, is older",
                  "Update"},
                 {{.status = 209, .driver_version = 13000, .major = 8, .minor = 6},
                  working,
                  "no code",
                  "ARCH=86"},
                 {{.status = 999, .driver_version = 13000, .error_name = "cudaErrorUnknown"},
                  working,
                  "cudaErrorUnknown",
                  "nvidia-smi"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        diagnosis found = diagnose(cases[i].probe, cases[i].signs);
        assert_contains(found.cause, cases[i].cause);
        assert_contains(found.remedy, cases[i].remedy);
    }
}

static void write_file(const char *path, const char *text) {
    FILE *file = outfile_open(path);
    fputs(text, file);
    outfile_close(file);
    outfile_commit();
}

TEST(signs_are_read_from_the_system) {
    make_folders("root/sys/bus/pci/devices/0000:01:00.0");
    make_folders("root/proc/sys/kernel");
    write_file("root/sys/bus/pci/devices/0000:01:00.0/vendor", "0x8086\n");
    machine_signs signs = read_machine_signs("root");
    assert_false(signs.nvidia_card || signs.nouveau || signs.wsl);

    write_file("root/sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
    write_file("root/proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n");
    make_folders("root/sys/module/nouveau");
    signs = read_machine_signs("root");
    assert_true(signs.nvidia_card && signs.nouveau && signs.wsl && !signs.nvidia_module);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_cause_is_named),
                                       cmocka_unit_test(signs_are_read_from_the_system)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
