#include "compile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../arithmetic/annotate.h"
#include "../rewrite/unsupported.h"
#include "arena.h"
#include "diagnostics.h"
#include "removed.h"
#include "spaces.h"
#include "temp_dir.h"
#include "text.h"
#include "toolkit.h"
#include "translate.h"
#include "whole_file.h"

/* The compiler then calls a hook before each access. The hooks are the emulator's own, not
 * ThreadSanitizer's. */
#define HOOKS                                                                                      \
    "-fsanitize=thread", "--param=tsan-distinguish-volatile=1",                                    \
        "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"

/* A distribution's packages of CCCL come first, as they lie in the system's folders. */
#define TOOLKITS_CCCL "/usr/local/cuda/include/cccl"

/* cuRAND's calls for kernels need no -lcurand. A grader's kit has no libraries. */
#define GENERATORS "lib64/libcuemu_rand.a"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The compiler says only that a header or a name is missing. This says whose doing that is. */
static _Noreturn void explain_failure(const char *log) {
    if (strstr(log, "No space left on device") || strstr(log, "Killed signal") ||
        strstr(log, "out of memory"))
        die(EXIT_CANNOT, "the compiler ran out of memory or disk space.");
    explain_missing_library(log);
    if (strstr(log, "undefined reference to "))
        die(EXIT_BAD_INPUT, "the program does not link. Is a source file missing? A function that "
                            ".c and .cu files share must be extern \"C\".");
    if (strstr(log, "ld returned 1 exit status"))
        die(EXIT_BAD_INPUT, "the program does not link. Is a source file missing, or named twice?");
    const char *header = strstr(log, "fatal error: ");
    if (header) header += strlen("fatal error: ");
    const char *library = header ? unsupported_header(header, strcspn(header, ":\n")) : NULL;
    if (library) die(unsupported_status(), "cuemu does not support %s.", library);
    for (const char *name = log; (name = strstr(name, "error: '")); name++) {
        name += strlen("error: '");
        int length = (int)strspn(name, NAME_CHARACTERS);
        bool is_missing = strncmp(name + length, "' was not declared", 18) == 0 ||
                          strncmp(name + length, "' does not name", 15) == 0;
        const char *lacked = is_missing ? unsupported_word(name, (size_t)length) : NULL;
        if (lacked) die(unsupported_status(), "cuemu does not support %s.", lacked);
        for (const char *const *start = WORDS("cuda", "__", "cublas", "cufft", "curand", "nvtx");
             *start; start++)
            if (is_missing && !replacement_of(name, (size_t)length) &&
                strncmp(name, *start, strlen(*start)) == 0)
                die(EXIT_BAD_INPUT,
                    "%.*s is misspelt, or a part of CUDA that cuemu does not support.", length,
                    name);
    }
    die(EXIT_BAD_INPUT, "the program does not compile.");
}

/* Frees the command, and dies if it fails. */
static void run_compiler(const cuemu_options *options, word_list *command) {
    for (size_t i = 0; options->verbose && i < command->count; i++)
        fprintf(stderr, "%s%c", command->words[i], i + 1 < command->count ? ' ' : '\n');
    const char *log;
    bool succeeded = run_tool(command, &log);
    free(command->words);
    show_diagnostics(log);
    if (!succeeded) explain_failure(log);
}

static word_list begin_command(const cuemu_options *options) {
    word_list command = {0};
    words_add(&command, options->compiler ? options->compiler : default_compiler());
    return command;
}

static word_list begin_compiling(const cuemu_options *options, bool is_c) {
    word_list command = begin_command(options);
    /* Like nvcc, this unrolls a short loop of a known length. -O2 would compile slower, for little.
     */
    words_add_all(&command,
                  WORDS("-O1", "-fpeel-loops", "-fno-strict-aliasing", "-fstack-clash-protection",
                        "-Wno-unknown-pragmas", "-fmax-errors=10"));
    words_add(&command, "-fno-show-column");  /* rewriting keeps lines, but not columns */
    words_add(&command, "-U_FORTIFY_SOURCE"); /* on Ubuntu it renames calls, such as fprintf */
    if (options->debug) words_add(&command, "-O0");
    /* nvcc too warns of an expression with no effect, such as (16, 16) without its dim3. */
    if (!is_c)
        words_add_all(&command, WORDS("-std=c++17", "-Wunused-value", "-Wno-error=unused-value"));
    for (size_t i = 0; i < options->compiler_flags.count; i++) {
        const char *flag = options->compiler_flags.words[i];
        /* The emulator's header needs C++17, and older programs compile under it. C keeps the
         * compiler's default. */
        bool is_other_standard = strncmp(flag, "-std=", 5) == 0 && (is_c || !strstr(flag, "++2"));
        if (!is_other_standard) words_add(&command, flag);
    }
    /* Optimising would hide faults from the checker, and move them to other lines. */
    if (is_checked(options))
        words_add_all(&command,
                      WORDS("-O0", "-g1", "-fno-omit-frame-pointer", "-D__CUEMU_CHECK__"));
    if (options->debug) words_add_all(&command, WORDS("-g", "-D__CUEMU_DEBUG__"));
    if (options->device_debug) words_add(&command, "-O0");
    return command;
}

/* Host code gets them too, C included: its mistakes with the device's memory are named by line. */
static void add_checks(word_list *command) {
    words_add_all(
        command,
        WORDS(HOOKS,
              "-fsanitize=bounds-strict,signed-integer-overflow,float-cast-overflow,shift-exponent",
              "-Wno-unused-value", "-fstack-protector-strong"));
}

/* A user's -DT=4 is defined only after the emulator's header, which has a T of its own. Macros that
 * steer the system's headers must come before it. */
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
    if (size) {
        const char *path = temp_path(".h", number);
        write_whole(path, text, size);
        words_add_all(command, WORDS("-include", path));
    }
    free(text);
}

static void check_encoding(const char *source) {
    size_t size;
    char *text = read_whole(source, &size);
    if (size >= 2 && memchr(text, 0, size))
        die(EXIT_BAD_INPUT, "%s is UTF-16 or binary. Save it as UTF-8 text.", source);
    free(text);
}

typedef enum { PLAIN_C, PLAIN_CPP, CUDA } language;

static language language_of(const cuemu_options *options, const char *source) {
    bool is_cpp = has_extension(source, ".cpp") || has_extension(source, ".cc") ||
                  has_extension(source, ".cxx");
    return options->all_is_cuda          ? CUDA
           : has_extension(source, ".c") ? PLAIN_C
           : is_cpp                      ? PLAIN_CPP
                                         : CUDA;
}

/* Runs `command` as far as assembly code, adds the costs, and begins the command that goes on. */
static word_list count_arithmetic(const cuemu_options *options, word_list command,
                                  const char **source, int number) {
    const char *assembly = temp_path(".s", number), *listing = temp_path(".gimple", number);
    words_add_all(&command, WORDS(STEP_FLAGS, textf(LISTING_FLAG "%s", listing), "-S", *source,
                                  "-o", assembly));
    run_compiler(options, &command);
    annotate_steps(assembly, listing);
    *source = assembly;
    return begin_command(options);
}

/* A command that reads the source itself, with its headers and macros. */
static word_list begin_reading(const cuemu_options *options, language kind, int number) {
    word_list command = begin_compiling(options, kind == PLAIN_C);
    words_add_all(&command, WORDS("-D__CUEMU__", "-isystem", kit_file("include"), "-idirafter",
                                  TOOLKITS_CCCL));
    if (is_checked(options))
        words_add_all(&command, WORDS("-include", kit_file("include/cuemu/redirect.h")));
    if (kind == CUDA)
        words_add_all(&command, WORDS(NVCC_MACROS, "-include", kit_file("include/cuda_runtime.h")));
    add_macros(options, &command, number);
    words_add_all(&command, options->preprocessor.words);
    words_add_all(&command,
                  WORDS("-x", kind == PLAIN_C ? "c" : "c++", options->sources.words[number]));
    return command;
}

static const char *preprocess(const cuemu_options *options, int number, bool for_device) {
    const char *path = temp_path(".ii", number);
    word_list command = begin_reading(options, CUDA, number);
    words_add_all(&command,
                  for_device ? WORDS("-D__CUDA_ARCH__=800") : options->dependencies.words);
    words_add_all(&command, WORDS("-E", "-o", path));
    run_compiler(options, &command);
    size_t size;
    return arena_keep(read_whole(path, &size));
}

static void require_accepted(const translation *made) {
    show_diagnostics(made->messages);
    if (!made->is_accepted)
        die(made->found.is_unsupported ? unsupported_status() : EXIT_BAD_INPUT,
            "the program does not compile.");
}

/* Leaves the C++ at `path`. Like nvcc, it reads a file twice, and both readings must be sound. */
static translation translate_source(const cuemu_options *options, int number, const char *path) {
    const char *host = preprocess(options, number, false);
    const char *device = tests_the_architecture(host) ? preprocess(options, number, true) : NULL;
    translation alone = translate(options, host, NULL, path);
    if (!device) return alone;
    const char *joined_path = temp_path("-joined.ii", number);
    translation joined = translate(options, host, device, joined_path);
    if (joined.found.is_unsupported && alone.is_accepted) {
        if (!options->compile_only)
            notice("%s uses what cuemu lacks where __CUDA_ARCH__ is defined, so its kernels take "
                   "the other branch.",
                   options->sources.words[number]);
        free_names(&joined.names);
        return alone;
    }
    if (alone.is_accepted) {
        word_list command = begin_compiling(options, false);
        words_add_all(&command, WORDS("-fsyntax-only", "-w", path));
        run_compiler(options, &command);
    }
    if (rename(joined_path, path) != 0)
        die(EXIT_CANNOT, "cannot rename %s: %s.", joined_path, strerror(errno));
    free_names(&alone.names);
    return joined;
}

static void compile_cuda(const cuemu_options *options, int number, const char *object) {
    const char *path = temp_path(".ii", number), *dump = temp_path(".dump", number);
    translation made = translate_source(options, number, path);
    require_accepted(&made);

    word_list command = begin_compiling(options, false);
    /* Volatile code counts on a warp's lanes moving in step, which takes a hook at each access. */
    if (is_checked(options)) add_checks(&command);
    else if (made.found.uses_volatile) words_add_all(&command, WORDS(HOOKS));
    if (made.found.may_misalign) words_add(&command, "-fsanitize=alignment");
    write_whole(dump, "", 0); /* gcc makes none for a file without functions */
    if (!strstr(command.words[0], "clang")) words_add(&command, textf(DUMP_FLAG "%s", dump));
    if (options->estimate || options->report)
        command = count_arithmetic(options, command, &path, number);
    words_add_all(&command, WORDS("-c", path, "-o", object));
    run_compiler(options, &command);

    char *said;
    size_t size;
    FILE *messages = text_open(&said, &size);
    compiled_file file = read_uses(dump);
    made.is_accepted = check_spaces(&file, &made.names, options->dialect, messages);
    text_close(messages);
    made.messages = arena_keep(said);
    free_names(&made.names);
    require_accepted(&made);
}

const char *compile_source(const cuemu_options *options, int number) {
    const char *source = options->sources.words[number], *object = temp_path(".o", number);
    if (has_extension(source, ".o") || has_extension(source, ".a") || has_extension(source, ".so"))
        return source;
    check_encoding(source);
    language kind = language_of(options, source);
    if (kind == CUDA) {
        compile_cuda(options, number, object);
        return object;
    }
    word_list command = begin_reading(options, kind, number);
    if (is_checked(options)) add_checks(&command);
    words_add_all(&command, options->dependencies.words);
    words_add_all(&command, WORDS("-c", "-o", object));
    run_compiler(options, &command);
    return object;
}

const char *link_program(const cuemu_options *options, const cuemu_program_settings *settings,
                         const word_list *objects) {
    const char *source = temp_path("-settings.c", 0), *program = temp_path("-program", 0);
    write_settings(source, settings);
    word_list command = begin_command(options);
    words_add(&command, "-Wl,--start-group");
    words_add_all(&command, objects->words);
    words_add_all(&command, WORDS("-x", "c", source, "-x", "none", kit_file("program.o")));
    if (is_checked(options))
        words_add_all(&command, WORDS("-u", "__tsan_init", kit_file("libcheck.a")));
    words_add(&command, kit_file("libcuemu.a"));
    if (is_checked(options)) words_add(&command, "-lbacktrace");
    if (has_kit_file(GENERATORS)) words_add(&command, kit_file(GENERATORS));
    words_add_all(&command, options->linker.words);
    words_add_all(&command, WORDS("-Wl,--end-group", "-lstdc++", "-lm", "-fopenmp", "-o", program));
    run_compiler(options, &command);
    return program;
}

const char *read_only(const cuemu_options *options, int number) {
    const char *path = temp_path(".txt", number);
    word_list command =
        begin_reading(options, language_of(options, options->sources.words[number]), number);
    words_add_all(&command, options->dependencies.words);
    words_add_all(&command, WORDS(options->goal == DEPENDENCIES ? "-MM" : "-E", "-o", path));
    run_compiler(options, &command);
    return path;
}

/* A shared library gets the emulator from the program that loads it, so that there is only one. */
const char *make_library(const cuemu_options *options, const word_list *objects) {
    const char *path = temp_path("-library", 0);
    word_list command = {0};
    if (options->goal == ARCHIVE) words_add_all(&command, WORDS("ar", "rcs", path));
    else {
        command = begin_command(options);
        words_add_all(&command, options->goal == SHARED_LIBRARY
                                    ? WORDS("-shared", "-o", path)
                                    : WORDS("-c", "-x", "c", "/dev/null", "-o", path));
    }
    if (options->goal != DEVICE_LINK) words_add_all(&command, objects->words);
    run_compiler(options, &command);
    return path;
}
