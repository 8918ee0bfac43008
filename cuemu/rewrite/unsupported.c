#include "unsupported.h"

#include <stdlib.h>
#include <string.h>

#include "arena.h"

typedef struct {
    const char *feature;
    const char *patterns; /* with spaces between; a final * stands for any ending */
} refusal;

static const refusal words[] = {
    {"mipmaps",
     "cudaMipmappedArray* cudaMallocMipmappedArray tex1DLod tex2DLod tex3DLod tex2DGrad"},
    {"graphics interoperability", "cudaGraphics* cudaGLSetGLDevice"},
    {"clusters", "__cluster_dims__ this_cluster"},
    {"the driver API", "cuInit cuLaunchKernel cuMemAlloc cuModuleLoad* cuCtxCreate cuDeviceGet* "
                       "CUdevice* CUcontext CUresult"},
    {0}};

/* The emulator has the common parts of these. */
static const refusal libraries[] = {{"cuBLAS", "cublas*"}, {"cuRAND", "curand*"},
                                    {"cuFFT", "cufft*"},   {"NVTX", "nvtx3 nvToolsExt*"},
                                    {"Thrust", "thrust"},  {"CUB", "cub"},
                                    {"libcu++", "cuda"},   {0}};

static const refusal headers[] = {{"the library cuSPARSE", "cusparse*"},
                                  {"the library cuSOLVER", "cusolver*"},
                                  {"the library cuDNN", "cudnn*"},
                                  {"the library NPP", "npp.h nppi* npps* nppc"},
                                  {"the library NCCL", "nccl*"},
                                  {"the library NVRTC", "nvrtc*"},
                                  {"floats of 8 bits", "cuda_fp8.h"},
                                  {"asynchronous copies", "cuda_pipeline.h"},
                                  {"graphics interoperability", "cuda_gl_interop.h"},
                                  {0}};

static const char *look_up(const refusal *table, const char *word, size_t length) {
    for (; table->feature; table++) {
        for (const char *pattern = table->patterns; *pattern; pattern += strspn(pattern, "* ")) {
            size_t fixed = strcspn(pattern, "* ");
            if ((pattern[fixed] == '*' ? length >= fixed : length == fixed) &&
                memcmp(pattern, word, fixed) == 0)
                return table->feature;
            pattern += fixed;
        }
    }
    return NULL;
}

const char *unsupported_word(const char *word, size_t length) {
    return look_up(words, word, length);
}

/* Only the file's own name counts, and the folder that an #include names before it. */
const char *unsupported_header(const char *path, size_t length) {
    /* A grader cannot measure a library's work, and leaves such a solution to a person. */
    bool is_graded = getenv("CUEMU_UNSUPPORTED_EXIT") != NULL;
    bool is_own = memmem(path, length, "/cuemu/include/", strlen("/cuemu/include/")) != NULL;
    const char *start = memmem(path, length, "include/", strlen("include/")), *end = path + length;
    if (start || *path == '/') {
        for (const char *later; start && (later = memmem(start + 1, (size_t)(end - start - 1),
                                                         "include/", strlen("include/")));)
            start = later;
        if (!start) return NULL;
        path = start + strlen("include/");
    }
    const char *slash = memchr(path, '/', (size_t)(end - path));
    const char *library = look_up(libraries, path, (size_t)((slash ? slash : end) - path));
    if (library && (is_graded || !is_own))
        return textf("%s %s", is_graded ? "the library" : "this part of", library);
    if (is_own) return NULL;
    const char *feature = look_up(headers, path, (size_t)((slash ? slash : end) - path));
    return feature || !slash ? feature : look_up(headers, slash + 1, (size_t)(end - slash - 1));
}
