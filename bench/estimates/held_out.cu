/* Kernels that had no part in working out the model of --estimate, and so test it. */
#include "trial.cuh"

__global__ void rows_by_thread(float *y, const float *a, const float *x, int w) {
    float sum = 0;
    for (int k = 0; k < w; k++) sum += a[THREAD * w + k] * x[k];
    y[THREAD] = sum;
}
__global__ void rows_by_warp(float *y, const float *a, const float *x, int w) {
    int row = THREAD / 32, lane = THREAD % 32;
    float sum = 0;
    for (int k = lane; k < w; k += 32) sum += a[row * w + k] * x[k];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    if (lane == 0) y[row] = sum;
}

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};
__global__ void move_structs(Particle *p) { p[THREAD].x += 0.1f * p[THREAD].vx; }
__global__ void move_arrays(float *x, const float *vx) { x[THREAD] += 0.1f * vx[THREAD]; }

__device__ float pull(float4 self, float4 other) {
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    return dx * other.w * inverse * inverse * inverse;
}
__global__ void bodies_plain(float *force, const float4 *bodies, int n) {
    float4 self = bodies[THREAD];
    float sum = 0;
    for (int j = 0; j < n; j++) sum += pull(self, bodies[j]);
    force[THREAD] = sum;
}
__global__ void bodies_tiled(float *force, const float4 *bodies, int n) {
    __shared__ float4 tile[128];
    float4 self = bodies[THREAD];
    float sum = 0;
    for (int from = 0; from < n; from += 128) {
        tile[threadIdx.x] = bodies[from + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 128; j++) sum += pull(self, tile[j]);
        __syncthreads();
    }
    force[THREAD] = sum;
}

__constant__ float weights[49];
__global__ void convolve_global(float *c, const float *a, const float *mask, int w, int side) {
    int x = X, y = Y;
    float sum = 0;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            if (x + i < w && y + j < w) sum += mask[j * side + i] * a[(y + j) * w + x + i];
    c[y * w + x] = sum;
}
__global__ void convolve_shared(float *c, const float *a, int w) {
    __shared__ float tile[14][38];
    int left = blockIdx.x * 32, top = blockIdx.y * 8;
    for (int j = threadIdx.y; j < 14; j += 8)
        for (int i = threadIdx.x; i < 38; i += 32)
            tile[j][i] = left + i < w && top + j < w ? a[(top + j) * w + left + i] : 0;
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 7; j++)
        for (int i = 0; i < 7; i++)
            sum += weights[j * 7 + i] * tile[threadIdx.y + j][threadIdx.x + i];
    c[Y * w + X] = sum;
}

__global__ void scan_doubling(float *c, const float *a) {
    __shared__ float s[512];
    unsigned t = threadIdx.x;
    s[t] = a[THREAD];
    for (unsigned step = 1; step < 512; step *= 2) {
        __syncthreads();
        float before = t >= step ? s[t - step] : 0;
        __syncthreads();
        s[t] += before;
    }
    c[THREAD] = s[t];
}
__global__ void scan_by_one_thread(float *c, const float *a) {
    __shared__ float s[512];
    s[threadIdx.x] = a[THREAD];
    __syncthreads();
    if (threadIdx.x == 0)
        for (int i = 1; i < 512; i++) s[i] += s[i - 1];
    __syncthreads();
    c[THREAD] = s[threadIdx.x];
}

__global__ void sparse_rows(float *y, const float *values, const int *columns, const float *x) {
    int first = THREAD * 24, count = 4 + columns[THREAD] % 20;
    float sum = 0;
    for (int j = first; j < first + count; j++) sum += values[j] * x[columns[j] % (MI / 2)];
    y[THREAD] = sum;
}
__global__ void bisect(int *found, const float *keys, const float *wanted_keys, int n) {
    int low = 0, high = n;
    float key = wanted_keys[THREAD];
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (keys[middle] < key) low = middle;
        else high = middle;
    }
    found[THREAD] = low;
}

__global__ void price_options(float *call, const float *a) {
    float price = 20 + 10 * a[THREAD], years = 0.5f + a[THREAD + 1];
    float spread = 0.3f * sqrtf(years), d = (logf(price / 25) + 0.065f * years) / spread;
    call[THREAD] = price * erfcf(-d * 0.7071f) / 2 -
                   25 * expf(-0.02f * years) * erfcf((spread - d) * 0.7071f) / 2;
}
__global__ void collatz(int *steps) {
    unsigned long long x = THREAD + 1;
    int count = 0;
    for (; x != 1; count++) x = x % 2 ? 3 * x + 1 : x / 2;
    steps[THREAD] = count;
}
__global__ void darts(int *hits, int n) {
    unsigned state = THREAD * 7919 + 1;
    int inside = 0;
    for (int i = 0; i < n; i++) {
        state = state * 1664525 + 1013904223;
        float x = (float)state / 4294967296.0f;
        state = state * 1664525 + 1013904223;
        float y = (float)state / 4294967296.0f;
        inside += x * x + y * y < 1;
    }
    atomicAdd(hits, inside);
}

__global__ void grey_by_rows(unsigned char *grey, const unsigned char *rgb, int w) {
    int i = Y * w + X;
    grey[i] = (unsigned char)(0.3f * rgb[3 * i] + 0.59f * rgb[3 * i + 1] + 0.11f * rgb[3 * i + 2]);
}
__global__ void grey_by_columns(unsigned char *grey, const unsigned char *rgb, int w) {
    int i = X * w + Y;
    grey[i] = (unsigned char)(0.3f * rgb[3 * i] + 0.59f * rgb[3 * i + 1] + 0.11f * rgb[3 * i + 2]);
}

__global__ void sort_blocks(int *sorted, const int *values) {
    __shared__ int s[256];
    unsigned t = threadIdx.x;
    s[t] = values[THREAD];
    __syncthreads();
    for (unsigned run = 2; run <= 256; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned other = t ^ gap;
            if (other > t && (s[t] > s[other]) == ((t & run) == 0)) {
                int kept = s[t];
                s[t] = s[other];
                s[other] = kept;
            }
            __syncthreads();
        }
    sorted[THREAD] = s[t];
}

__global__ void heat_plain(float *next, const float *u, int w) {
    int x = X, y = Y, i = y * w + x;
    if (x == 0 || y == 0 || x == w - 1 || y == w - 1) return;
    next[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - w] + u[i + w]);
}
__global__ void heat_by_rows(float *next, const float *u, int w) {
    int y = THREAD;
    for (int x = 1; y > 0 && y < w - 1 && x < w - 1; x++)
        next[y * w + x] =
            0.25f * (u[y * w + x - 1] + u[y * w + x + 1] + u[(y - 1) * w + x] + u[(y + 1) * w + x]);
}
__global__ void nearest_centre(int *label, const float *points, const float *centres, int count) {
    float x = points[2 * THREAD], y = points[2 * THREAD + 1], least = 1e30f;
    int best = 0;
    for (int c = 0; c < count; c++) {
        float dx = x - centres[2 * c], dy = y - centres[2 * c + 1], d = dx * dx + dy * dy;
        if (d < least) least = d, best = c;
    }
    label[THREAD] = best;
}
__global__ void softmax_by_thread(float *c, const float *a, int w) {
    float sum = 0;
    for (int k = 0; k < w; k++) sum += expf(a[THREAD * w + k]);
    for (int k = 0; k < w; k++) c[THREAD * w + k] = expf(a[THREAD * w + k]) / sum;
}
__global__ void softmax_by_block(float *c, const float *a, int w) {
    __shared__ float s[256];
    int t = threadIdx.x, first = blockIdx.x * w;
    float sum = 0;
    for (int k = t; k < w; k += 256) sum += expf(a[first + k]);
    s[t] = sum;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) s[t] += s[t + half];
    }
    __syncthreads();
    for (int k = t; k < w; k += 256) c[first + k] = expf(a[first + k]) / s[0];
}
__global__ void keep_small(float *kept, int *count, const float *a) {
    if (a[THREAD] < 0.25f) kept[atomicAdd(count, 1) % MI] = a[THREAD];
}
__global__ void polynomial(float *c, const float *a, int degree) {
    double x = a[THREAD], sum = 0;
    for (int k = 1; k <= degree; k++) sum = sum * x + 1.0 / k;
    c[THREAD] = (float)sum;
}
__global__ void find_word(int *found, const unsigned char *text, const unsigned char *word) {
    int k = 0;
    while (k < 8 && (text[THREAD + k] & 3) == (word[k] & 3)) k++;
    found[THREAD] = k;
}
__global__ void shortest_paths(float *d, const float *before, int w, int k) {
    d[Y * w + X] = fminf(before[Y * w + X], before[Y * w + k] + before[k * w + X]);
}

int main(int argc, char **argv) {
    prepare(argc, argv);
    int *whole = (int *)out, n = 4 * MI;
    dim3 flat(32, 8);
    unsigned char *grey = (unsigned char *)out, *rgb = (unsigned char *)numbers;
    TRY("matrix by vector", rows_by_thread, 16, 256, out, in, in, 4096);
    TRY("matrix by vector", rows_by_warp, 512, 256, out, in, in, 4096);
    TRY("move", move_structs, 2 * MI / 256, 256, (Particle *)out);
    TRY("move", move_arrays, 2 * MI / 256, 256, out, in);
    TRY("bodies", bodies_plain, 128, 128, out, (float4 *)in, 16384);
    TRY("bodies", bodies_tiled, 128, 128, out, (float4 *)in, 16384);
    TRY("convolution", convolve_global, dim3(64, 256), flat, out, in, in + n, 2048, 7);
    TRY("convolution", convolve_shared, dim3(64, 256), flat, out, in, 2048);
    TRY("scan", scan_doubling, n / 512, 512, out, in);
    TRY("scan", scan_by_one_thread, n / 512, 512, out, in);
    TRY("sparse", sparse_rows, MI / 2 / 256, 256, out, in, numbers, in);
    TRY("search", bisect, MI / 256, 256, whole, in, in + n, n);
    TRY("options", price_options, n / 256, 256, out, in);
    TRY("collatz", collatz, MI / 256, 256, whole);
    TRY("darts", darts, 1024, 256, whole, 1000);
    TRY("grey", grey_by_rows, dim3(128, 512), flat, grey, rgb, 4096);
    TRY("grey", grey_by_columns, dim3(128, 512), flat, grey, rgb, 4096);
    TRY("sort", sort_blocks, n / 256, 256, whole, numbers);
    TRY("heat", heat_plain, dim3(64, 256), flat, out, in, 2048);
    TRY("heat", heat_by_rows, 16, 128, out, in, 2048);
    TRY("centres", nearest_centre, MI / 256, 256, whole, in, in + n, 100);
    TRY("softmax", softmax_by_thread, 32, 128, out, in, 1024);
    TRY("softmax", softmax_by_block, 4096, 256, out, in, 1024);
    must(cudaMemset(whole + n, 0, sizeof *whole));
    TRY("filter", keep_small, n / 256, 256, out, whole + n, in);
    TRY("polynomial", polynomial, MI / 256, 256, out, in, 50);
    TRY("words", find_word, 2 * n / 256, 256, whole, rgb, rgb + 100);
    TRY("paths", shortest_paths, dim3(128, 512), flat, out, in, 4096, 7);
    return 0;
}
