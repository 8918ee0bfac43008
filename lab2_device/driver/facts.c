#include "facts.h"

#include <math.h>

#include "text.h"

/* FP32 lanes, or 0 for an architecture that is not in the table. */
static int cores_per_multiprocessor(int major, int minor) {
    /* Ten times the compute capability, from the throughput table in NVIDIA's programming guide. */
    static const int table[][2] = {{50, 128},  {52, 128},  {53, 128},  {60, 64},   {61, 128},
                                   {62, 128},  {70, 64},   {72, 64},   {75, 64},   {80, 64},
                                   {86, 128},  {87, 128},  {89, 128},  {90, 128},  {100, 128},
                                   {101, 128}, {103, 128}, {110, 128}, {120, 128}, {121, 128}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (table[i][0] == 10 * major + minor) return table[i][1];
    return 0;
}

static void add_bytes(fact *parent, const char *key, const char *label, size_t bytes) {
    fact_show_as(fact_whole(parent, key, label, (int64_t)bytes), "%s",
                 format_bytes((double)bytes).text);
}

/* A zero means that the device did not say. */
static void add_measure(fact *parent, const char *key, const char *label, double value,
                        const char *unit) {
    fact *added = fact_number(parent, key, label, value > 0 ? value : NAN);
    if (value > 0)
        fact_show_as(added, "%s%s",
                     value < 100 && value != floor(value) ? format_figure(value).text
                                                          : format_short("%.0f", value).text,
                     unit);
}

static void add_triple(fact *parent, const char *key, const char *label, const int *values) {
    fact *list = fact_list(parent, key, NULL);
    for (int axis = 0; axis < 3; axis++) fact_whole(list, NULL, NULL, values[axis]);
    fact_text(parent, NULL, label, "%d x %d x %d", values[0], values[1], values[2]);
}

static void add_hardware(fact *out, const device_facts *d) {
    int cores = cores_per_multiprocessor(d->major, d->minor);
    add_measure(out, "cores_per_sm", "cores an SM", cores, "");
    add_measure(out, "cores", "cores in all", cores * d->multiprocessors, "");
    add_measure(out, "clock_mhz", "clock", d->clock_khz / 1e3, " MHz");
    /* A multiply-add is two operations, and the memory moves data on both edges of its clock. */
    add_measure(out, "peak_gflops", "peak FP32", 2e-6 * cores * d->multiprocessors * d->clock_khz,
                " GFLOP/s");
    add_measure(out, "memory_clock_mhz", "memory clock", d->memory_clock_khz / 1e3, " MHz");
    add_measure(out, "bus_bits", "memory bus", d->bus_bits, " bits");
    add_measure(out, "peak_gb_per_s", "peak bandwidth",
                2e-6 * d->memory_clock_khz * d->bus_bits / 8, " GB/s");
    add_bytes(out, "l2_bytes", "L2 cache", d->l2_cache);
    add_bytes(out, "constant_bytes", "constant memory", d->constant_memory);
}

static void add_limits(fact *out, const device_facts *d) {
    fact_whole(out, "warp_size", "threads a warp", d->warp_size);
    fact_whole(out, "threads_per_block", "threads a block", d->threads_per_block);
    fact_whole(out, "threads_per_sm", "threads an SM", d->threads_per_multiprocessor);
    add_triple(out, "largest_block", "largest block", d->block_limit);
    add_triple(out, "largest_grid", "largest grid", d->grid_limit);
    add_bytes(out, "shared_per_block", "shared memory a block", d->shared_per_block);
    add_bytes(out, "shared_per_block_opt_in", "  on request", d->shared_per_block_on_request);
    add_bytes(out, "shared_per_sm", "shared memory an SM", d->shared_per_multiprocessor);
    fact_whole(out, "registers_per_block", "registers a block", d->registers_per_block);
    fact_whole(out, "registers_per_sm", "registers an SM", d->registers_per_multiprocessor);
}

static void add_features(fact *out, const device_facts *d) {
    fact_whole(out, "copy_engines", "copy engines", d->copy_engines);
    fact_flag(out, "concurrent_kernels", "concurrent kernels", d->concurrent_kernels);
    fact_flag(out, "cooperative_launch", "cooperative launch", d->cooperative);
    fact_flag(out, "unified_addressing", "unified addressing", d->unified_addressing);
    fact_flag(out, "managed_memory", "managed memory", d->managed_memory);
    fact_flag(out, "integrated", "shares the host's memory", d->integrated);
    fact_flag(out, "ecc", "ECC", d->ecc);
    fact_text(out, "pci", "PCI address", "%04x:%02x:%02x", d->pci_domain, d->pci_bus,
              d->pci_device);
}

static void add_version(fact *out, const char *key, const char *label, int version) {
    if (version) fact_text(out, key, label, "%d.%d", version / 1000, version % 1000 / 10);
    else fact_number(out, key, NULL, NAN);
}

void describe_machine(const lab_session *lab, fact *result) {
    add_version(result, "driver_version", "driver's CUDA", lab->probe.driver_version);
    add_version(result, "runtime_version", "runtime", lab->probe.runtime_version);
    fact *devices = fact_list(result, "devices", "");
    for (int index = 0; index < lab->probe.count; index++) {
        device_facts device = device_describe(index);
        fact *entry =
            fact_group(devices, NULL, format_short("Device %d: %s", index, device.name).text);
        fact_whole(entry, "index", NULL, index);
        fact_text(entry, "name", NULL, "%s", device.name);
        fact_text(entry, "compute_capability", "compute capability", "%d.%d", device.major,
                  device.minor);
        fact_whole(entry, "multiprocessors", "multiprocessors (SMs)", device.multiprocessors);
        add_bytes(entry, "memory_bytes", "global memory", device.memory);
        if (!lab->emulated) add_hardware(entry, &device);
        add_limits(entry, &device);
        if (!lab->emulated) add_features(entry, &device);
    }
    if (!*lab->no_gpu.cause) return;
    fact *trouble = fact_group(result, "no_gpu", "CUDA does not work here");
    fact_text(trouble, "cause", "why", "%s", lab->no_gpu.cause);
    fact_text(trouble, "remedy", "what to do", "%s", lab->no_gpu.remedy);
}
