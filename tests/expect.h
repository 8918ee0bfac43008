/* Just enough for tests that run on a GPU node, which may have no test library. */
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include <vector>

inline void expect(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s; CUDA's last error is %s\n", file, line, what,
            cudaGetErrorName(cudaGetLastError()));
    exit(1);
}
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == cudaSuccess)

template <class T> struct DeviceArray {
    T *data = nullptr;
    size_t count;

    explicit DeviceArray(const std::vector<T> &values) : count(values.size()) {
        SUCCEEDS(cudaMalloc(&data, count * sizeof(T)));
        SUCCEEDS(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    explicit DeviceArray(size_t zeros) : DeviceArray(std::vector<T>(zeros)) {}
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() { SUCCEEDS(cudaFree(data)); }

    std::vector<T> read() const {
        std::vector<T> values(count);
        SUCCEEDS(cudaGetLastError());
        SUCCEEDS(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
};
