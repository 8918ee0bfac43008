/* host pointer: the kernel gets the host's array, not its copy on the device. */
__global__ void twice(int *values) {
    values[threadIdx.x] *= 2; // <-
}

int main() {
    int values[32] = {}, *d_values;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
#ifdef FIXED
    twice<<<1, 32>>>(d_values);
#else
    twice<<<1, 32>>>(values);
#endif
    cudaFree(d_values);
}
