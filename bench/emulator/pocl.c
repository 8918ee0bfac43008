/* The kernels of kernels.cu in OpenCL, on PoCL. The argument is how often each one runs. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "problem.h"

#define AS_TEXT(...) #__VA_ARGS__

/* clang-format off */
static const char *source = AS_TEXT(
    enum { TILE = 16, THREADS = 256 };

    kernel void product(global float *c, global const float *a, global const float *b, int n) {
        int row = get_global_id(1), col = get_global_id(0);
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }

    kernel void tiled(global float *c, global const float *a, global const float *b, int n) {
        local float a_tile[TILE][TILE], b_tile[TILE][TILE];
        int x = get_local_id(0), y = get_local_id(1), row = get_global_id(1), col = get_global_id(0);
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            a_tile[y][x] = a[row * n + start + x];
            b_tile[y][x] = b[(start + y) * n + col];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * n + col] = sum;
    }

    kernel void tree(global float *out, global const float *in, global const float *b, int n) {
        local float sums[THREADS];
        int t = get_local_id(0);
        sums[t] = in[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int gap = THREADS / 2; gap > 0; gap /= 2) {
            if (t < gap) sums[t] += sums[t + gap];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (t == 0) out[get_group_id(0)] = sums[0];
    }

    kernel void addition(global float *c, global const float *a, global const float *b, int n) {
        int i = get_global_id(0);
        if (i < n) c[i] = a[i] + b[i];
    }

    kernel void stencil(global char *out, global const char *in, global const float *b, int n) {
        int x = get_global_id(0), y = get_global_id(1), sum = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += in[(y + dy + n) % n * n + (x + dx + n) % n];
        out[y * n + x] = sum == 3;
    }
);
/* clang-format on */

static cl_command_queue queue;
static cl_program program;
static cl_mem d_c, d_b;
static long rounds;
static float a[COUNT], b[COUNT], c[COUNT];
static char cells[COUNT];

static void require(cl_int status) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "pocl: an OpenCL call failed with %d.\n", status);
    exit(1);
}

static cl_device_id find_pocl(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(16, platforms, &count) != CL_SUCCESS) return NULL;
    for (cl_uint i = 0; i < count && i < 16; i++) {
        char name[256];
        require(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Portable Computing Language") == 0)
            require(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    }
    return device;
}

static cl_mem upload(cl_context context, void *array, size_t bytes) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, array, &status);
    require(status);
    return buffer;
}

/* A square of n by n threads, or a row of n. The first run, which compiles, is not counted. */
static void measure(const char *name, cl_mem d_in, int n, cl_uint dimensions, size_t result_bytes) {
    size_t side = dimensions == 2 ? TILE : THREADS, all[] = {n, n}, block[] = {side, side};
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require(status);
    cl_mem arrays[] = {d_c, d_in, d_b};
    for (int i = 0; i < 3; i++) require(clSetKernelArg(kernel, i, sizeof(cl_mem), &arrays[i]));
    require(clSetKernelArg(kernel, 3, sizeof n, &n));
    double least = INFINITY;
    for (long round = 0; round <= rounds; round++) {
        double start = used_ms();
        require(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, all, block, 0, NULL, NULL));
        require(clFinish(queue));
        if (round) least = fmin(least, used_ms() - start);
    }
    require(clEnqueueReadBuffer(queue, d_c, CL_TRUE, 0, result_bytes, c, 0, NULL, NULL));
    print_row(name, least, c, result_bytes);
}

int main(int argc, char **argv) {
    rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    cl_device_id device = find_pocl();
    if (!device) return 0; /* no rows */
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    require(status);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    require(status);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL));

    fill(a, b, cells);
    cl_mem d_a = upload(context, a, sizeof a), d_cells = upload(context, cells, sizeof cells);
    d_b = upload(context, b, sizeof b), d_c = upload(context, c, sizeof c);
    measure("product", d_a, W, 2, sizeof(float[W][W]));
    measure("tiled", d_a, W, 2, sizeof(float[W][W]));
    measure("tree", d_a, COUNT, 1, sizeof(float[COUNT / THREADS]));
    measure("addition", d_a, COUNT, 1, sizeof c);
    measure("stencil", d_cells, SIDE, 2, sizeof cells);
}
