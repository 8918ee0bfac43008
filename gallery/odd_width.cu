/* misaligned: four floats can be loaded at once only from a multiple of 16 bytes. */
__global__ void first_four_of_each_row(float4 *out, const float *matrix, int width) {
    const float *row = matrix + threadIdx.x * width;
#ifdef FIXED
    out[threadIdx.x] = make_float4(row[0], row[1], row[2], row[3]);
#else
    out[threadIdx.x] = *(const float4 *)row; // <-
#endif
}

int main() {
    const int rows = 4, width = 10;
    float *d_matrix;
    float4 *d_out;
    cudaMalloc(&d_matrix, rows * width * sizeof(float));
    cudaMalloc(&d_out, rows * sizeof(float4));
    cudaMemset(d_matrix, 0, rows * width * sizeof(float));
    first_four_of_each_row<<<1, rows>>>(d_out, d_matrix, width);
    cudaFree(d_matrix);
    cudaFree(d_out);
}
