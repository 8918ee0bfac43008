#include "compile.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lasting.h"
#include "rewrite/rewrite.h"
#include "text.h"
#include "whole_file.h"
#include "workshop.h"

/* The Makefile names the compiler that the runtime was built with. */
#define AS_TEXT(name) #name
#define QUOTED(name) AS_TEXT(name)

/* The compiler then calls a hook before each access. The hooks are the emulator's own, not
 * ThreadSanitizer's. */
#define HOOKS                                                                                      \
    "-fsanitize=thread", "--param=tsan-distinguish-volatile=1",                                    \
        "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"

/* A file of the emulator's, which lives in libexec/cuemu beside bin. */
static const char *part(const char *name) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) die(EXIT_CANNOT, "cannot find this program's own path: %s.", strerror(errno));
    char *path = textf("%s/libexec/cuemu/%s", dirname(dirname(self)), name);
    if (access(path, R_OK) != 0)
        die(EXIT_CANNOT, "%s is missing. Keep libexec beside bin, or run make.", path);
    free(self);
    return path;
}

static word_list begin_command(const cuemu_options *options) {
    word_list command = {0};
    words_add(&command, options->compiler ? options->compiler : QUOTED(CUEMU_CXX));
    return command;
}

/* Optimising would hide faults from the checker, and move them to other lines. */
static word_list begin_compiling(const cuemu_options *options, bool is_c) {
    word_list command = begin_command(options);
    words_add_all(&command, WORDS("-O1", "-fno-strict-aliasing", "-fstack-clash-protection",
                                  "-Wno-unknown-pragmas", "-fmax-errors=10"));
    if (!is_c) words_add(&command, "-std=c++17");
    for (size_t i = 0; i < options->compiler_flags.count; i++) {
        const char *flag = options->compiler_flags.words[i];
        /* The emulator's own header needs C++17, and older programs compile under it. */
        bool is_too_old = strncmp(flag, "-std=", 5) == 0 && (is_c || !strstr(flag, "++2"));
        if (!is_too_old) words_add(&command, flag);
    }
    if (is_checked(options))
        words_add_all(&command, WORDS("-O0", "-g1", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE",
                                      "-D__CUEMU_CHECK__"));
    return command;
}

/* A user's -DT=4 is defined only after the emulator's header, which has a T of its own. */
static void add_macros(const cuemu_options *options, word_list *command, int number) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.words[i];
        int length = (int)strcspn(macro, "=");
        if (*macro == '_' || strcmp(macro, "NDEBUG") == 0) words_add(command, textf("-D%s", macro));
        else
            fprintf(out, "#line 1 \"<command line>\"\n#define %.*s %s\n", length, macro,
                    macro[length] ? macro + length + 1 : "1");
    }
    text_close(out);
    const char *path = workshop_path(".h", number);
    if (size) write_whole(path, text, size);
    if (size) words_add_all(command, WORDS("-include", path));
    free(text);
}

static void look_over(const cuemu_options *options, const char *source) {
    size_t size;
    char *text = read_whole(source, &size);
    if (size >= 2 && memchr(text, 0, size))
        die(EXIT_BAD_INPUT, "%s is UTF-16 or binary. Save it as UTF-8 text.", source);
    if (!options->compile_only && strstr(text, "__CUDA_ARCH__"))
        notice("%s tests __CUDA_ARCH__, which is not defined here: the host's branch runs in "
               "kernels too.",
               source);
    free(text);
}

/* True if the code uses volatile. */
static bool rewrite_file(const char *path, bool checked) {
    size_t size;
    char *cuda = read_whole(path, &size), *plain;
    FILE *out = text_open(&plain, &size);
    rewrite_result result;
    bool ok = rewrite_cuda(cuda, checked, out, &result);
    text_close(out);
    if (!ok) {
        fprintf(stderr, "%s\n", result.message);
        die(EXIT_BAD_INPUT, "the program does not compile.");
    }
    write_whole(path, plain, size);
    free(cuda);
    free(plain);
    return result.uses_volatile;
}

const char *compile_source(const cuemu_options *options, int number) {
    const char *source = options->sources.words[number];
    if (has_extension(source, ".o") || has_extension(source, ".a") || has_extension(source, ".so"))
        return source;
    const char *expanded = workshop_path(".ii", number), *object = workshop_path(".o", number);
    bool is_c = has_extension(source, ".c");
    look_over(options, source);

    word_list command = begin_compiling(options, is_c);
    words_add_all(&command, WORDS("-isystem", part("include")));
    /* Any C++ file may hold kernels, as under nvcc -x cu. */
    if (!is_c)
        words_add_all(&command, WORDS("-D__CUDACC__", "-include", part("include/cuda_runtime.h")));
    add_macros(options, &command, number);
    words_add_all(&command, options->preprocessor.words);
    words_add_all(&command, is_c ? WORDS("-c", "-x", "c", source, "-o", object)
                                 : WORDS("-E", "-x", "c++", source, "-o", expanded));
    run_tool(&command, options->verbose);
    free(command.words);
    if (is_c) return object;

    /* Volatile code counts on a warp's lanes moving in step, which takes a hook at each access. */
    bool uses_volatile = rewrite_file(expanded, is_checked(options));
    command = begin_compiling(options, false);
    if (is_checked(options) || uses_volatile) words_add_all(&command, WORDS(HOOKS));
    if (is_checked(options))
        words_add_all(&command, WORDS("-fsanitize=bounds-strict", "-Wno-unused-value",
                                      "-fstack-protector-strong"));
    words_add_all(&command, WORDS("-c", expanded, "-o", object));
    run_tool(&command, options->verbose);
    free(command.words);
    return object;
}

const char *link_program(const cuemu_options *options, const word_list *objects) {
    const char *settings = workshop_path("-settings.c", 0), *program = workshop_path("-program", 0);
    char *text = text_format("const struct { int sanitize, profile, json; long timeout_ms; } "
                             "cuemu_settings = {%d, %d, %d, %ld};\n",
                             options->sanitize, options->profile, options->json,
                             (long)(1000 * options->timeout));
    write_whole(settings, text, strlen(text));
    free(text);

    word_list command = begin_command(options);
    words_add_all(&command, objects->words);
    words_add_all(&command, WORDS("-x", "c", settings, "-x", "none", part("program.o")));
    if (is_checked(options))
        words_add_all(&command, WORDS("-u", "__tsan_init", part("libcheck.a")));
    words_add(&command, part("libcuemu.a"));
    if (is_checked(options)) words_add(&command, "-lbacktrace");
    words_add_all(&command, options->linker.words);
    words_add_all(&command, WORDS("-fopenmp", "-o", program));
    run_tool(&command, options->verbose);
    free(command.words);
    return program;
}
