#include <stdio.h>

struct Complex {
    float r, i;
    __host__ __device__ Complex(float a, float b) : r{a}, i{b} {}
    __device__ float magnitude2() const { return r * r + i * i; }
    __device__ Complex operator*(const Complex &a) const {
        return Complex(r * a.r - i * a.i, i * a.r + r * a.i);
    }
    __device__ Complex operator+(const Complex &a) const { return Complex(r + a.r, i + a.i); }
};

struct Shape {
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
};

__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

template <typename T, typename F> __global__ void apply(T *data, F f) {
    data[threadIdx.x] = f(threadIdx.x);
}

struct Escape {
    Complex c;
    __device__ int operator()(int x) const {
        Complex z(x * 0.25f, 0);
        int n = 0;
        while (n < 4 && z.magnitude2() <= 4) z = z * z + c, n++;
        Shape *shape = new Square;
        n += 10 * shape->sides() + 100 * factorial(x % 5);
        delete shape;
        return n;
    }
};

int main() {
    int *data;
    cudaMallocManaged(&data, 10 * sizeof(int));
    apply<<<1, 10>>>(data, Escape{Complex(0.25f, 0.5f)});
    cudaDeviceSynchronize();
    for (int i = 0; i < 10; i++) printf("%d ", data[i]);
    puts("");
    cudaFree(data);
}
