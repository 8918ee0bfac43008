#include "toolkit.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../rewrite/unsupported.h"
#include "arena.h"
#include "text.h"

typedef struct {
    const char *name;
    const char *package; /* that it is built upon, if any */
} library;

/* Each name is also how the library's functions begin. */
static const library libraries[] = {{"cublasLt", "libopenblas-dev"},
                                    {"cublas", "libopenblas-dev"},
                                    {"cufft", "libfftw3-dev"},
                                    {"curand", NULL},
                                    {0}};

static const char *kit_folder(void) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) die(EXIT_CANNOT, "cannot find this program's own path: %s.", strerror(errno));
    const char *folder = textf("%s/libexec/cuemu", dirname(dirname(self)));
    free(self);
    return folder;
}

static bool holds(const char *folder, const char *name) {
    return access(textf("%s/%s", folder, name), R_OK) == 0;
}

bool has_kit_file(const char *name) { return holds(kit_folder(), name); }

const char *kit_file(const char *name) {
    const char *path = textf("%s/%s", kit_folder(), name);
    if (access(path, R_OK) != 0)
        die(EXIT_CANNOT, "%s is missing. Keep libexec beside bin, or run make.", path);
    return path;
}

/* The Makefile names the compiler that the runtime was built with. */
#define AS_TEXT(name) #name
#define QUOTED(name) AS_TEXT(name)

const char *default_compiler(void) { return QUOTED(CUEMU_CXX); }

int unsupported_status(void) {
    const char *asked = getenv("CUEMU_UNSUPPORTED_EXIT");
    long status = asked ? strtol(asked, NULL, 10) : 0;
    return status > 0 && status < 126 ? (int)status : EXIT_BAD_INPUT;
}

void add_include_folder(word_list *preprocessor, const char *flag, const char *folder) {
    if (holds(folder, "cuda_runtime_api.h") && (holds(folder, "crt") || holds(folder, "cuemu")))
        return;
    words_add_all(preprocessor,
                  WORDS(holds(folder, "thrust/version.h") ? "-isystem" : flag, folder));
}

void add_library(word_list *linker, const char *name) {
    const char *stem = textf("%.*s", (int)strcspn(name, "_"), name);
    for (const char *const *part = WORDS("cudart", "cudadevrt", "cuda", "culibos", "nvToolsExt");
         *part; part++)
        if (strcmp(*part, name) == 0 || strcmp(textf("%s_static", *part), name) == 0) return;
    for (const library *known = libraries; known->name; known++) {
        if (strcmp(known->name, stem) != 0) continue;
        const char *file = textf("lib64/lib%s.so", stem);
        if (known->package && !has_kit_file(file))
            die(EXIT_CANNOT, "-l%s needs %s. Install that, as make setup does, and run make again.",
                name, known->package);
        words_add(linker, kit_file(file));
        return;
    }
    const char *lacked = unsupported_header(name, strlen(name));
    if (lacked) die(unsupported_status(), "cuemu does not support %s.", lacked);
    words_add(linker, textf("-l%s", name));
}

void explain_missing_library(const char *log) {
    if (strstr(log, "cuemu: no CCCL"))
        die(EXIT_CANNOT, "Thrust and cuda::std need libthrust-dev and libcu++-dev. Install those, "
                         "as make setup does.");
    for (const library *known = libraries; known->name; known++)
        if (strstr(log, textf("undefined reference to `%s", known->name)))
            die(unsupported_status(), "the program does not link. Add -l%s, as for nvcc.",
                known->name);
}

void describe_toolkit(const char *linker) {
    const char *top = kit_folder();
    fprintf(stderr,
            "#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n#$ INCLUDES=\"-I%s/include\"\n"
            "#$ LIBRARIES=\"-L%s/lib64\"\n#$ cuemu -arch compute_80\n"
            "#$ %s \"-L%s/lib64\" -lcudadevrt -lcudart_static\n",
            top, top, top, top, linker, top);
}
