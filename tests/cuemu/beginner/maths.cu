#include <assert.h>
#include <math_constants.h>
#include <stdio.h>

__global__ void maths(float x, int n) {
    float s, c;
    sincosf(x, &s, &c);
    float3 v = make_float3(3, 4, 12);
    printf("%.3f %.3f %.3f %.3f %.3f\n", s, c, __expf(x), __logf(x), __powf(x, 2.5f));
    printf("%.3f %.3f %.3f %.3f %.3f\n", rsqrtf(x), sinpif(x), norm3df(v.x, v.y, v.z),
           __saturatef(x), __fdividef(CUDART_PI_F, x));
    printf("%.3f %.3f %.3f %.3f\n", sqrt(x), pow(x, 2), erff(x), normcdff(x));
    printf("%d %d %d %d\n", __float2int_rn(2 * x), __float2int_rd(-x), __float2int_ru(x),
           __float2int_rz(1e20f * x));
    printf("%d %u %d %d %u %d\n", __mul24(n, -n), __umulhi(n, 1u << 31), __clz(n), __ffs(n),
           __sad(n, 50, 1), abs(-n));
    assert(n > 0);
}

int main() {
    maths<<<1, 1>>>(1.25f, 12);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    maths<<<1, 1>>>(2.25f, -3);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
