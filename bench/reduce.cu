/* The tuned sum and inclusive scan against CUB. Each side has its scratch allocated beforehand. */
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <vector>

#include "bench.h"
#include "cuda_try.h"

extern "C" {
#include "../lab1_reduce/driver/verdict.h"
}

/* CUB does not state the order of its additions, so its tolerance allows a long chain. */
constexpr size_t PEER_DEPTH = 4096;

static void bench_size(bool scan, int log2_count, double target, double share_of_copy = 0) {
    size_t count = size_t{1} << log2_count, bytes = count * sizeof(float);
    if (3.1 * (double)bytes > device_free_bytes()) {
        notice("skipped 2^%d floats, which do not fit.", log2_count);
        return;
    }
    std::vector<float> values(count), results(scan ? count : 1);
    size_t result_bytes = results.size() * sizeof(float);
    reduce_problem problem = {};
    problem.count = count;
    problem.range = {-1, 1};
    problem.algorithm = scan ? PARTIAL_SUMS : CASCADE;
    problem.function = SUM;
    problem.values = values.data();
    random_fill(values.data(), count, 1, 0, problem.range);
    reduce_reference reference = reference_compute(&problem);
    auto *d_in = (float *)device_alloc(bytes), *d_out = (float *)device_alloc(bytes);
    device_upload(d_in, values.data(), bytes);

    const reduce_kernel &kernel = scan ? tuned_scan : tuned_reduction;
    reduce_scratch scratch = {};
    reduce_call call = {problem.algorithm, SUM, count, d_in, d_out, &scratch};
    reduce_needs needs = kernel.needs(&call);
    scratch = {device_alloc(needs.scratch_bytes), needs.scratch_bytes, 0};
    device_zero(scratch.d_memory, scratch.bytes);

    void *d_peer_scratch = nullptr; /* while it is null, CUB only says how much it wants */
    size_t peer_bytes = 0;
    auto theirs = [&] {
        device_must(CUDA_STATUS(
            scan
                ? cub::DeviceScan::InclusiveSum(d_peer_scratch, peer_bytes, d_in, d_out, (int)count)
                : cub::DeviceReduce::Sum(d_peer_scratch, peer_bytes, d_in, d_out, (int)count)));
    };
    theirs();
    d_peer_scratch = device_alloc(peer_bytes);

    auto check = [&](size_t depth) {
        device_download(results.data(), d_out, result_bytes);
        return reference_check(&reference, results.data(), depth);
    };
    double copy_speed = device_copy_speed(device_describe(0).l2_cache);
    compare({scan ? "scan" : "sum",
             format_short("2^%d", log2_count).text,
             "CUB",
             "GB/s",
             1e-6 * (double)(bytes + result_bytes),
             target,
             [&] { device_poison(d_out, result_bytes); },
             {[&] { device_must(kernel.run(&call)); }, [&] { return check(needs.depth); }},
             {theirs, [&] { return check(PEER_DEPTH); }},
             false,
             copy_speed,
             share_of_copy * copy_speed});

    for (void *d_memory : {(void *)d_in, (void *)d_out, scratch.d_memory, d_peer_scratch})
        device_free(d_memory);
}

void bench_sum() {
    bench_size(false, 20, 1.2);
    bench_size(false, 25, 0);
    bench_size(false, 28, 0.99);
}

void bench_scan() {
    bench_size(true, 20, 1.2);
    bench_size(true, 25, 0);
    bench_size(true, 28, 1.1, 0.92);
}
