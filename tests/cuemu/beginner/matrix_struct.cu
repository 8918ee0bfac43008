#include <iostream>
#include <vector>
using namespace std;

typedef struct {
    int width, height;
    float *elements;
} Matrix;

__device__ __forceinline__ float get(const Matrix m, int row, int col) {
    return row < m.height && col < m.width ? m.elements[row * m.width + col] : 0;
}

template <int TILE> __global__ void multiply(const Matrix A, const Matrix B, Matrix C) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    int ty = threadIdx.y, tx = threadIdx.x, row = blockIdx.y * TILE + ty,
        col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int t = 0; t < A.width; t += TILE) {
        As[ty][tx] = get(A, row, t + tx);
        Bs[ty][tx] = get(B, t + ty, col);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < C.height && col < C.width) C.elements[row * C.width + col] = sum;
}

int main() {
    const int n = 19;
    vector<float> a(n * n), c(n * n);
    for (int i = 0; i < n * n; i++) a[i] = i % 5;
    Matrix A = {n, n, NULL}, C = A;
    cudaMalloc(&A.elements, a.size() * sizeof(float));
    cudaMalloc(&C.elements, a.size() * sizeof(float));
    cudaMemcpy(A.elements, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice);
    multiply<8><<<dim3(3, 3), dim3(8, 8)>>>(A, A, C);
    cudaMemcpy(&c[0], C.elements, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++) cout << c[i * n + i] << " ";
    cout << max(1, 2) << endl;
    cudaFree(A.elements);
    cudaFree(C.elements);
}
