/* Launches from a kernel. It needs -rdc=true. */
#include <stdio.h>

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }
__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

/* A launch counts as done only when all that it launched is. */
__global__ void descend(int *values, int depth) {
    values[0] = 10 * values[0] + depth;
    if (depth < 3) descend<<<1, 1>>>(values, depth + 1);
    if (depth == 1) twice<<<1, 1>>>(values);
}

__global__ void parent(int *values) {
    int *own = values + 4 * blockIdx.x;
    if (blockIdx.x == 0) twice<<<1, 12, 0, cudaStreamTailLaunch>>>(values);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    own[3] = 100;
    add<<<1, 4, 0, stream>>>(own, blockIdx.x + 1);
    twice<<<1, 2, 0, stream>>>(own);
    cudaStreamDestroy(stream);
    add<<<1, 1, 0, cudaStreamFireAndForget>>>(values + 12 + blockIdx.x, 0);
}

__global__ void refused(int *values) {
    add<<<1, 2000>>>(values, 1);
    cudaError_t peeked = cudaPeekAtLastError(), first = cudaGetLastError(),
                second = cudaGetLastError();
    printf("%s, %s, %s\n", cudaGetErrorName(peeked), cudaGetErrorString(first),
           cudaGetErrorName(second));
}

__global__ void allocate(int *values) {
    int *scratch;
    if (cudaMalloc((void **)&scratch, 8) != cudaSuccess) return;
    scratch[0] = 5, scratch[1] = 6;
    cudaMemsetAsync(values, 0, 16);
    cudaMemcpyAsync(values + 1, scratch, 8, cudaMemcpyDeviceToDevice);
    twice<<<1, 2>>>(values);
}

static void show(const char *what, const int *d_values, int count) {
    int values[16];
    printf("%s: %s", what,
           cudaGetErrorName(cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost)));
    for (int i = 0; i < count; i++) printf(" %d", values[i]);
    printf("\n");
}

int main() {
    int *d_values;
    cudaMalloc(&d_values, 64);
    cudaMemset(d_values, 0, 64);
    parent<<<3, 1>>>(d_values);
    show("streams", d_values, 12);
    descend<<<1, 1>>>(d_values, 0);
    show("depth", d_values, 1);
    refused<<<1, 1>>>(d_values);
    cudaDeviceSynchronize();
    show("refused", d_values, 1);
    allocate<<<1, 1>>>(d_values);
    show("memory", d_values, 4);
    return cudaFree(d_values);
}
