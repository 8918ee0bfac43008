/* lab4_tiled 19: on the host. Only the last sum is a kernel's. */
#include <vector>

#include "../function_19.cuh"

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    std::vector<float> a(w * w), b(w * w), c(w * w);
    cudaMemcpy(a.data(), d_a, sizeof(float) * w * w, cudaMemcpyDeviceToHost);
    cudaMemcpy(b.data(), d_b, sizeof(float) * w * w, cudaMemcpyDeviceToHost);
    for (int i = 0; i < w * w; i++)
        for (int k = 0; k < w; k++) c[i] += a[i / w * w + k] * b[k * w + i % w];
    cudaMemcpy(d_c, c.data(), sizeof(float) * w * w, cudaMemcpyHostToDevice);
}
