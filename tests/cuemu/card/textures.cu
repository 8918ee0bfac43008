/* Textures and surfaces: each way to address and to filter, each kind of memory, and bad calls. A
 * line that begins with ~ is filtered a little differently by a card. */
#include <stdio.h>
#include <string.h>

#define SAY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), cudaGetLastError()

constexpr int W = 5, H = 3, D = 6, PLACES = 20;
__device__ float places[PLACES] = {-7.3F,  -5,   -1.2F,  -0.5F, -0.01F, 0,     0.1F,
                                   0.37F,  0.5F, 0.503F, 0.9F,  1.0F,   1.25F, 2.71F,
                                   4.499F, 4.9F, 5,      5.6F,  11.2F,  1e9F};
static float cells[D][H][W], *results;
static const char *const modes[] = {"wrap", "clamp", "mirror", "border"};

enum Fetch { ONE, TWO, THREE, LAYERS_1, LAYERS_2, CUBE, INDEXED, BYTES, WHOLE, FOUR, GATHER };

__global__ void fetch(float *out, cudaTextureObject_t image, Fetch how) {
    int i = threadIdx.x;
    float x = places[i], y = places[(7 * i + 3) % 19], z = places[(11 * i + 5) % 19];
    if (how == ONE) out[i] = tex1D<float>(image, x);
    if (how == TWO) out[i] = tex2D<float>(image, x, y);
    if (how == THREE) out[i] = tex3D<float>(image, x, y, z);
    if (how == LAYERS_1) out[i] = tex1DLayered<float>(image, x, i % 9);
    if (how == LAYERS_2) out[i] = tex2DLayered<float>(image, x, y, i % 9);
    if (how == CUBE) out[i] = texCubemap<float>(image, i < 19 ? x : 3, y + 0.02F, z - 0.03F);
    if (how == INDEXED) out[i] = tex1Dfetch<float>(image, i - 2);
    if (how == BYTES) out[i] = tex2D<uchar4>(image, x, y).z;
    if (how == WHOLE) out[i] = (float)tex2D<int>(image, x, y);
    if (how == FOUR || how == GATHER) {
        float4 v = how == FOUR ? tex2D<float4>(image, x, y) : tex2Dgather<float4>(image, x, y, 0);
        out[i] = v.x + 2 * v.y + 4 * v.z + 8 * v.w;
    }
}

static void show(const char *name, const cudaResourceDesc &memory, const cudaTextureDesc &reading,
                 Fetch how) {
    cudaTextureObject_t image = 0;
    cudaError_t error = cudaCreateTextureObject(&image, &memory, &reading, nullptr);
    bool is_rough =
        reading.filterMode && (how == THREE || reading.readMode || !strcmp(name, "half"));
    printf("%s%s, %s%s:", is_rough ? "~ " : "", name, modes[reading.addressMode[0]],
           reading.normalizedCoords ? ", normalized" : "");
    if (error) return (void)printf(" %s\n", cudaGetErrorName(cudaGetLastError()));
    fetch<<<1, PLACES>>>(results, image, how);
    cudaDeviceSynchronize();
    for (int i = 0; i < PLACES; i++) printf(" %.7g", results[i]);
    printf("\n");
    cudaDestroyTextureObject(image);
}

static void show_every_way(const char *name, const cudaResourceDesc &memory, Fetch how,
                           int step = 1) {
    for (int way = 0; way < 16; way += step) {
        cudaTextureDesc reading = {};
        for (auto &mode : reading.addressMode) mode = (cudaTextureAddressMode)(way % 4);
        reading.normalizedCoords = way / 4 % 2;
        reading.filterMode = (cudaTextureFilterMode)(way / 8);
        reading.borderColor[0] = how == TWO ? 7 : 0;
        show(name, memory, reading, how);
    }
}

static cudaResourceDesc new_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags,
                                  void *values = cells) {
    cudaResourceDesc memory = {};
    cudaMalloc3DArray(&memory.res.array.array, &format, extent, flags);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height ? extent.height : 1,
                   extent.depth ? extent.depth : 1};
    copy.srcPtr =
        make_cudaPitchedPtr(values, extent.width * (format.x + format.y + format.z + format.w) / 8,
                            extent.width, copy.extent.height);
    copy.dstArray = memory.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    if (cudaError_t error = cudaMemcpy3D(&copy)) printf("new_array: %s\n", cudaGetErrorName(error));
    return memory;
}

static void arrays() {
    struct {
        const char *name;
        cudaExtent extent;
        unsigned flags;
        Fetch how;
        int step;
    } kinds[] = {{"1D", {W, 0, 0}, 0, ONE, 1},
                 {"2D", {W, H, 0}, 0, TWO, 1},
                 {"3D", {W, H, D}, 0, THREE, 3},
                 {"1D layers", {W, 0, D}, cudaArrayLayered, LAYERS_1, 9},
                 {"2D layers", {W, H, D}, cudaArrayLayered, LAYERS_2, 3},
                 {"cube", {H, H, 6}, cudaArrayCubemap, CUBE, 4},
                 {"gather", {W, H, 0}, cudaArrayTextureGather, GATHER, 9}};
    for (auto &kind : kinds) {
        cudaResourceDesc memory =
            new_array(cudaCreateChannelDesc<float>(), kind.extent, kind.flags);
        show_every_way(kind.name, memory, kind.how, kind.step);
        cudaFreeArray(memory.res.array.array);
    }
}

static void formats() {
    unsigned char bytes[4 * 4 * W * H];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i * 37 + 128);
    struct {
        const char *name;
        cudaChannelFormatDesc format;
        bool is_scaled;
        Fetch how;
    } kinds[] = {{"uchar4", cudaCreateChannelDesc<uchar4>(), false, BYTES},
                 {"short", cudaCreateChannelDesc<short>(), false, WHOLE},
                 {"int", cudaCreateChannelDesc<int>(), false, WHOLE},
                 {"int, scaled", cudaCreateChannelDesc<int>(), true, TWO},
                 {"uchar, scaled", cudaCreateChannelDesc<unsigned char>(), true, TWO},
                 {"char, scaled", cudaCreateChannelDesc<signed char>(), true, TWO},
                 {"ushort2, scaled", cudaCreateChannelDesc<ushort2>(), true, FOUR},
                 {"uchar4, scaled", cudaCreateChannelDesc<uchar4>(), true, FOUR},
                 {"half", cudaCreateChannelDescHalf(), false, TWO},
                 {"float, scaled", cudaCreateChannelDesc<float>(), true, TWO},
                 {"float as four", cudaCreateChannelDesc<float>(), false, FOUR},
                 {"float4", cudaCreateChannelDesc<float4>(), false, FOUR}};
    for (auto &kind : kinds) {
        cudaResourceDesc memory =
            new_array(kind.format, {W, H, 0}, 0,
                      kind.format.f == cudaChannelFormatKindFloat ? (void *)cells : bytes);
        for (cudaTextureFilterMode filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            cudaTextureDesc reading = {};
            reading.filterMode = filter;
            reading.readMode = (cudaTextureReadMode)kind.is_scaled;
            show(kind.name, memory, reading, kind.how);
        }
        cudaFreeArray(memory.res.array.array);
    }
}

static void plain_memory() {
    float *d_cells;
    size_t pitch;
    cudaMallocPitch(&d_cells, &pitch, sizeof **cells, H);
    cudaMemcpy2D(d_cells, pitch, cells, sizeof **cells, sizeof **cells, H, cudaMemcpyHostToDevice);
    cudaResourceDesc row = {cudaResourceTypeLinear}, rows = {cudaResourceTypePitch2D};
    row.res.linear = {d_cells, cudaCreateChannelDesc<float>(), sizeof **cells};
    rows.res.pitch2D = {d_cells, cudaCreateChannelDesc<float>(), W, H, pitch};
    show_every_way("linear", row, INDEXED, 5);
    show_every_way("pitched", rows, TWO, 3);

    cudaTextureObject_t image;
    cudaTextureDesc reading = {};
    cudaResourceDesc none = {};
    SAY(cudaCreateTextureObject(&image, &none, &reading, nullptr));
    SAY(cudaCreateTextureObject(&image, &row, nullptr, nullptr));
    row.res.linear.devPtr = d_cells + 1;
    SAY(cudaCreateTextureObject(&image, &row, &reading, nullptr));
    row.res.linear.devPtr = nullptr;
    SAY(cudaCreateTextureObject(&image, &row, &reading, nullptr));
    rows.res.pitch2D.pitchInBytes = sizeof **cells;
    SAY(cudaCreateTextureObject(&image, &rows, &reading, nullptr));
    SAY(cudaDestroyTextureObject(0));
    cudaFree(d_cells);
}

__global__ void paint(float *out, cudaSurfaceObject_t canvas, cudaSurfaceBoundaryMode edge) {
    int x = threadIdx.x % 7 - 1, y = threadIdx.x / 7;
    if (edge == cudaBoundaryModeZero)
        surf2Dwrite(100.0F + threadIdx.x, canvas, 4 * x, y, cudaBoundaryModeZero);
    else if (edge == cudaBoundaryModeClamp)
        out[threadIdx.x] = surf2Dread<float>(canvas, 4 * x, y + 1, cudaBoundaryModeClamp);
    else surf2Dread(out + threadIdx.x, canvas, 4 * x, y);
}

static void surfaces() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>(),
                          three = {32, 32, 32, 0, format.f};
    cudaArray_t array;
    SAY(cudaMallocArray(&array, &three, W, H));
    SAY(cudaMallocArray(&array, &format, 0, H));
    SAY(cudaMallocArray(&array, &format, 1 << 20, H));
    SAY(cudaMalloc3DArray(&array, &format, {W, H, 6}, cudaArrayCubemap));
    SAY(cudaFreeArray(nullptr));
    SAY(cudaMallocArray(&array, &format, W, H, cudaArraySurfaceLoadStore));
    SAY(cudaMemcpy2DToArray(array, 0, 0, cells, 4 * W, 4 * W, H + 1, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 4, 0, cells, 4 * W, 4 * W, H, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, cells, W, 4 * W, H, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, cells, 4 * W, 4 * W, H, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpyToArray(array, 0, 0, cells, sizeof cells, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyToArray(array, 0, 0, cells, sizeof *cells, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyToArray(array, 12, 0, cells[2], 32, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DFromArray(results, 4 * W, array, 0, 0, 4 * W, H, cudaMemcpyDeviceToHost));
    for (int i = 0; i < W * H; i++) printf("%g%c", results[i], i + 1 < W * H ? ' ' : '\n');

    cudaResourceDesc memory = {};
    memory.res.array.array = array;
    cudaSurfaceObject_t canvas;
    SAY(cudaCreateSurfaceObject(&canvas, &memory));
    paint<<<1, PLACES>>>(results, canvas, cudaBoundaryModeZero);
    paint<<<1, PLACES>>>(results, canvas, cudaBoundaryModeClamp);
    SAY(cudaDeviceSynchronize());
    for (int i = 0; i < PLACES; i++) printf("%g%c", results[i], i + 1 < PLACES ? ' ' : '\n');
    paint<<<1, PLACES>>>(results, canvas, cudaBoundaryModeTrap);
    SAY(cudaDeviceSynchronize());
}

int main() {
    for (int i = 0; i < D * H * W; i++)
        cells[i / W / H][i / W % H][i % W] = (float)(i * 29 % 97 + 1);
    cudaMallocManaged(&results, PLACES * sizeof *results);
    arrays();
    formats();
    plain_memory();
    surfaces();
}
