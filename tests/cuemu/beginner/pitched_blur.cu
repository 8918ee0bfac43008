#include <stdio.h>

#define W 13
#define H 7
__constant__ int weights[3][3];
__constant__ int divisor = 16;

__global__ void blur(unsigned char *out, const unsigned char *in, size_t pitch) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H) return;
    int sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            sum += weights[j + 1][i + 1] *
                   in[min(max(y + j, 0), H - 1) * pitch + min(max(x + i, 0), W - 1)];
    out[y * pitch + x] = sum / divisor;
}

int main() {
    unsigned char image[H][W], *d_in, *d_out;
    int w[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
    size_t pitch;
    for (int i = 0; i < W * H; i++) image[i / W][i % W] = i * 37;
    cudaMemcpyToSymbol(weights, w, sizeof(w));
    cudaMallocPitch(&d_in, &pitch, W, H);
    cudaMallocPitch(&d_out, &pitch, W, H);
    cudaMemcpy2D(d_in, pitch, image, W, W, H, cudaMemcpyHostToDevice);
    blur<<<dim3(2, 1), dim3(8, 8)>>>(d_out, d_in, pitch);
    cudaMemcpy2D(image, W, d_out, pitch, W, H, cudaMemcpyDeviceToHost);
    for (int i = 0; i < W * H; i++)
        printf("%4d%s", image[i / W][i % W], i % W == W - 1 ? "\n" : "");
    cudaFree(d_in);
    cudaFree(d_out);
}
