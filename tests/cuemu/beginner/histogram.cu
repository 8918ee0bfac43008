#include <stdio.h>
#include <string.h>

__device__ unsigned int bins[26];
__device__ int longest = 0, letters;

__global__ void histo(const char *text, int n) {
    __shared__ unsigned int local[26];
    if (threadIdx.x < 26) local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
        if (text[i] >= 'a' && text[i] <= 'z') atomicAdd(&local[text[i] - 'a'], 1);
    int used = __syncthreads_count(threadIdx.x < 26);
    if (threadIdx.x < 26)
        atomicMax(&longest, atomicAdd(&bins[threadIdx.x], local[threadIdx.x]) + local[threadIdx.x]);
    if (threadIdx.x == 0) atomicExch(&letters, used);
}

int main() {
    const char *text =
        "the quick brown fox jumps over the lazy dog, and then the dog wakes up at last";
    char *d_text;
    unsigned int counts[26];
    int most, kinds, *d_letters;
    cudaMalloc(&d_text, strlen(text));
    cudaMemcpy(d_text, text, strlen(text), cudaMemcpyDefault);
    histo<<<2, 32>>>(d_text, strlen(text));
    cudaMemcpyFromSymbol(counts, bins, sizeof(counts));
    cudaMemcpyFromSymbol(&most, longest, sizeof(int));
    cudaGetSymbolAddress((void **)&d_letters, letters);
    cudaMemcpy(&kinds, d_letters, sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 26; i++) printf("%c%u ", 'a' + i, counts[i]);
    printf("\n%d %d\n", most, kinds);
    cudaFree(d_text);
}
