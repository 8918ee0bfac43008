#include <cstdio>

__global__ void scale(int *data, int factor) {
    data[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

void CUDART_CB finished(void *name) { printf("%s finished\n", (const char *)name); }

int main() {
    const int n = 512, half = n / 2;
    int *host, *device, *mapped, *d_mapped;
    cudaStream_t streams[2];
    cudaMallocHost(&host, n * sizeof(int));
    cudaHostAlloc((void **)&mapped, 32 * sizeof(int), cudaHostAllocMapped);
    cudaMalloc(&device, n * sizeof(int));
    for (int i = 0; i < n; i++) host[i] = mapped[i % 32] = i;
    for (int s = 0; s < 2; s++) {
        cudaStreamCreate(&streams[s]);
        cudaMemcpyAsync(device + s * half, host + s * half, half * sizeof(int),
                        cudaMemcpyHostToDevice, streams[s]);
        scale<<<half / 64, 64, 0, streams[s]>>>(device + s * half, s + 2);
        cudaMemcpyAsync(host + s * half, device + s * half, half * sizeof(int),
                        cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaLaunchHostFunc(streams[1], finished, (void *)"the second");
    for (int s = 0; s < 2; s++) cudaStreamSynchronize(streams[s]), cudaStreamDestroy(streams[s]);
    cudaHostGetDevicePointer(&d_mapped, mapped, 0);
    scale<<<1, 32>>>(d_mapped, -1);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", host[half - 1], host[n - 1], mapped[31]);
    cudaFreeHost(host);
    cudaFreeHost(mapped);
    cudaFree(device);
}
