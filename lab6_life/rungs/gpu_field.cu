/* Copying, painting and surveying a field of any layout, without taking it off the device. */
#include "bits.cuh"

constexpr int THREADS = 256, MOST_BLOCKS = 4096, MOST_SAMPLES = 8;

size_t gpu_field_pitch(life_layout layout, int width) {
    if (layout == LAYOUT_BITS) return blocks_for(width + 2 * GHOSTS, GROUP) * sizeof(Group);
    return layout == LAYOUT_WORDS ? blocks_for(width, 4) * 4 : width;
}

/* A unit is what one thread may write: a word of bits, or a byte. */
static __host__ __device__ int units_a_row(const life_gpu_field &field) {
    return (int)(field.layout == LAYOUT_BITS ? field.pitch / 4 : field.pitch);
}

static __host__ __device__ size_t count_units(const life_gpu_field &field) {
    return (size_t)units_a_row(field) * field.size.height * field.size.depth;
}

/* Each thread takes at least 16 items, so that its set-up is shared among them. */
static unsigned blocks_to_loop_over(size_t items) {
    size_t blocks = blocks_for(items, 16 * THREADS);
    return blocks < MOST_BLOCKS ? (unsigned)blocks : MOST_BLOCKS;
}

static __device__ size_t first_item() { return (size_t)blockIdx.x * THREADS + threadIdx.x; }
static __device__ size_t item_stride() { return (size_t)gridDim.x * THREADS; }

static __device__ uint8_t *row_of(const life_gpu_field &field, int y, int z) {
    return field.d_bytes + ((size_t)z * field.size.height + y) * field.pitch;
}

static __device__ int cell_of(const life_gpu_field &field, int x, int y, int z) {
    if (x >= field.size.width || y >= field.size.height || z >= field.size.depth) return 0;
    const uint8_t *row = row_of(field, y, z);
    return field.layout == LAYOUT_BITS ? ((const uint32_t *)row)[word_of(x)] >> bit_of(x) & 1
                                       : row[x];
}

/* A wide square is sampled, not read whole. */
static __device__ int highest_in(const life_gpu_field &field, int x, int y, int z, int side) {
    int highest = 0, gap = blocks_for(side, MOST_SAMPLES);
#pragma unroll 1
    for (int dy = 0; dy < side; dy += gap)
#pragma unroll 1
        for (int dx = 0; dx < side; dx += gap)
            highest = max(highest, cell_of(field, x + dx, y + dy, z));
    return highest;
}

static __global__ void copy_kernel(const life_gpu_field to, const life_gpu_field from, int left,
                                   int top, int stride) {
    bool packed = to.layout == LAYOUT_BITS;
    for (size_t i = first_item(); i < count_units(to); i += item_stride()) {
        size_t row = i / units_a_row(to);
        int unit = (int)(i % units_a_row(to));
        int y = (int)(row % to.size.height), z = (int)(row / to.size.height);
        uint32_t value = 0;
        for (int bit = 0; bit < (packed ? 32 : 1); bit++) {
            int x = packed ? column_of(unit, bit) : unit;
            if (x >= 0 && x < to.size.width)
                value |= (uint32_t)highest_in(from, left + x * stride, top + y * stride, z, stride)
                         << bit;
        }
        if (packed) ((uint32_t *)to.d_bytes)[i] = value;
        else to.d_bytes[i] = (uint8_t)value;
    }
}

int gpu_field_copy(life_gpu_field to, life_gpu_field from, int left, int top, int stride) {
    copy_kernel<<<blocks_to_loop_over(count_units(to)), THREADS>>>(to, from, left, top, stride);
    return LAUNCH_STATUS();
}

static __global__ void fill_kernel(const life_gpu_field field, const life_box box, int state,
                                   size_t cells) {
    for (size_t i = first_item(); i < cells; i += item_stride()) {
        size_t line = i / box.size.width;
        int x = box.x + (int)(i % box.size.width);
        uint8_t *row = row_of(field, box.y + (int)(line % box.size.height),
                              box.z + (int)(line / box.size.height));
        /* Other threads have cells in the same word. */
        if (field.layout != LAYOUT_BITS) row[x] = (uint8_t)state;
        else if (state) atomicOr((uint32_t *)row + word_of(x), 1U << bit_of(x));
        else atomicAnd((uint32_t *)row + word_of(x), ~(1U << bit_of(x)));
    }
}

int gpu_field_fill(life_gpu_field field, life_box box, int state) {
    size_t cells = (size_t)box.size.width * box.size.height * box.size.depth;
    fill_kernel<<<blocks_to_loop_over(cells), THREADS>>>(field, box, state, cells);
    return LAUNCH_STATUS();
}

static __device__ unsigned long long scramble(unsigned long long z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* The hash is a sum, so the order in which threads add to it does not matter. */
static __global__ void survey_kernel(const life_gpu_field field, const uint8_t *other,
                                     life_survey *total) {
    life_survey own = {};
    bool packed = field.layout == LAYOUT_BITS;
    for (size_t i = first_item(); i < count_units(field); i += item_stride()) {
        uint32_t value = packed ? ((const uint32_t *)field.d_bytes)[i] : field.d_bytes[i];
        if (other) value ^= packed ? ((const uint32_t *)other)[i] : other[i];
        if (value == 0) continue;
        int unit = (int)(i % units_a_row(field));
        value &= packed ? bits_inside(unit, field.size.width) : unit < field.size.width ? ~0U : 0;
        if (value == 0) continue;
        own.hash += scramble(scramble(i + 1) + value);
        own.population += packed ? __popc(value) : 1;
    }
    for (int gap = 16; gap > 0; gap /= 2) {
        own.hash += __shfl_down_sync(~0U, own.hash, gap);
        own.population += __shfl_down_sync(~0U, own.population, gap);
    }
    if (threadIdx.x % 32 != 0 || own.population == 0) return;
    atomicAdd(&total->hash, own.hash);
    atomicAdd(&total->population, own.population);
}

int gpu_field_survey(life_gpu_field field, const uint8_t *d_other, life_survey *d_survey) {
    survey_kernel<<<blocks_to_loop_over(count_units(field)), THREADS>>>(field, d_other, d_survey);
    return LAUNCH_STATUS();
}
