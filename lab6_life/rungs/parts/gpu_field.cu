/* Copying, painting and surveying a field of bytes or of bits, without taking it off the device. */
#include "bits.cuh"

constexpr int THREADS = 256, MOST_BLOCKS = 4096, MOST_SAMPLES = 8;

size_t gpu_field_pitch(int planes, int width) {
    return planes ? sizeof(Group) * planes * groups_a_row(width) : width;
}

/* A unit is what one thread may write: a byte, or the same word of every plane. */
static __host__ __device__ int units_a_row(const life_gpu_field &field) {
    return field.planes ? 4 * groups_a_row(field.size.width) : field.size.width;
}

static __host__ __device__ size_t count_units(const life_gpu_field &field) {
    return (size_t)units_a_row(field) * field.size.height * field.size.depth;
}

/* Each thread takes about 16 items or more, so that its set-up is shared among them. */
static unsigned blocks_to_loop_over(size_t items) {
    size_t blocks = blocks_for(items, 16 * THREADS);
    return blocks < MOST_BLOCKS ? (unsigned)blocks : MOST_BLOCKS;
}

static __device__ size_t first_item() { return (size_t)blockIdx.x * THREADS + threadIdx.x; }
static __device__ size_t item_stride() { return (size_t)gridDim.x * THREADS; }

/* The rows of all layers are numbered as one run. */
static __device__ uint32_t &word_at(const life_gpu_field &field, size_t row, int plane, int word) {
    return ((uint32_t *)(field.d_bytes + row * field.pitch))[plane * units_a_row(field) + word];
}

static __device__ int cell_of(const life_gpu_field &field, int x, int y, int z) {
    if (x >= field.size.width || y >= field.size.height || z >= field.size.depth) return 0;
    size_t row = (size_t)z * field.size.height + y;
    if (!field.planes) return field.d_bytes[row * field.pitch + x];
    int state = 0;
#pragma unroll 1
    for (int plane = 0; plane < field.planes; plane++)
        state |= (int)(word_at(field, row, plane, word_of(x)) >> bit_of(x) & 1) << plane;
    return state;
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
    for (size_t i = first_item(); i < count_units(to); i += item_stride()) {
        size_t row = i / units_a_row(to);
        int unit = (int)(i % units_a_row(to));
        int y = top + (int)(row % to.size.height) * stride, z = (int)(row / to.size.height);
        if (!to.planes) {
            to.d_bytes[i] = (uint8_t)highest_in(from, left + unit * stride, y, z, stride);
            continue;
        }
        uint32_t words[MOST_PLANES] = {};
#pragma unroll 1
        for (int bit = 0; bit < 32; bit++) {
            int x = column_of(unit, bit);
            if (x < 0 || x >= to.size.width) continue;
            uint32_t state = highest_in(from, left + x * stride, y, z, stride);
            for (int plane = 0; plane < MOST_PLANES; plane++)
                words[plane] |= (state >> plane & 1) << bit;
        }
        for (int plane = 0; plane < MOST_PLANES; plane++)
            if (plane < to.planes) word_at(to, row, plane, unit) = words[plane];
    }
}

int gpu_field_copy(life_gpu_field to, life_gpu_field from, int left, int top, int stride) {
    size_t cells = count_units(to) * (to.planes ? 32 : 1);
    copy_kernel<<<blocks_to_loop_over(cells), THREADS>>>(to, from, left, top, stride);
    return LAUNCH_STATUS();
}

static __global__ void fill_kernel(const life_gpu_field field, const life_box box, int state,
                                   size_t cells) {
    for (size_t i = first_item(); i < cells; i += item_stride()) {
        size_t line = i / box.size.width;
        int x = box.x + (int)(i % box.size.width);
        size_t row =
            (box.z + line / box.size.height) * field.size.height + box.y + line % box.size.height;
        if (!field.planes) field.d_bytes[row * field.pitch + x] = (uint8_t)state;
        for (int plane = 0; plane < field.planes; plane++) {
            uint32_t *word = &word_at(field, row, plane, word_of(x));
            /* Other threads have cells in the same word. */
            if (state >> plane & 1) atomicOr(word, 1U << bit_of(x));
            else atomicAnd(word, ~(1U << bit_of(x)));
        }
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
static __global__ void survey_kernel(const life_gpu_field field, const life_gpu_field other,
                                     life_survey *total) {
    life_survey own = {};
    for (size_t i = first_item(); i < count_units(field); i += item_stride()) {
        unsigned long long hash = scramble(i + 1);
        uint32_t occupied = 0;
        if (field.planes) {
            size_t row = i / units_a_row(field);
            int unit = (int)(i % units_a_row(field));
            for (int plane = 0; plane < field.planes; plane++) {
                uint32_t word = word_at(field, row, plane, unit);
                if (other.d_bytes) word ^= word_at(other, row, plane, unit);
                word &= bits_inside(unit, field.size.width);
                hash = scramble(hash + word);
                occupied |= word;
            }
        } else {
            uint32_t state = field.d_bytes[i] ^ (other.d_bytes ? other.d_bytes[i] : 0);
            hash = scramble(hash + state);
            occupied = state != 0;
        }
        own.hash += occupied ? hash : 0;
        own.population += __popc(occupied);
    }
    for (int gap = 16; gap > 0; gap /= 2) {
        own.hash += __shfl_down_sync(~0U, own.hash, gap);
        own.population += __shfl_down_sync(~0U, own.population, gap);
    }
    if (threadIdx.x % 32 != 0 || own.population == 0) return;
    atomicAdd(&total->hash, own.hash);
    atomicAdd(&total->population, own.population);
}

int gpu_field_survey(life_gpu_field field, uint8_t *d_other, life_survey *d_survey) {
    life_gpu_field other = field;
    other.d_bytes = d_other;
    survey_kernel<<<blocks_to_loop_over(count_units(field)), THREADS>>>(field, other, d_survey);
    return LAUNCH_STATUS();
}
