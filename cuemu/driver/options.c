#include "options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arena.h"
#include "host.h"
#include "options_file.h"
#include "text.h"
#include "toolkit.h"
#include "version.h"

static const char help[] =
    "cuemu: compile and run a CUDA program on the CPU\n\n"
    "Usage: cuemu [flags] FILE... [-- ARGUMENTS]\n\n"
    "  --sanitize          Name races, bad accesses, unset memory and barrier faults by line\n"
    "  --profile           List memory sectors, bank conflicts and divergent branches by line\n"
    "  --estimate          Say how long each launch would take on a card, and what limits it\n"
    "  --card NAME|FILE    That card: h100 (the default), t4, rtx3060, or your own description\n"
    "  --sample            With --estimate, run only some blocks: quick, but the results are "
    "wrong\n"
    "  --report PAGE.html  With --sanitize, --profile or --estimate, also write a page of "
    "pictures\n"
    "  --json              Print the outcome as one JSON object; the program's output goes to "
    "stderr\n"
    "  --timeout SECONDS   End a program that runs longer\n"
    "  --gdb               Run it in the debugger, which stops at the first kernel's first line\n"
    "  -g                  Build for the debugger, without optimising unless -O is given\n"
    "  -o PROGRAM          Keep the program. It is then run only with --run, or with --\n"
    "  -c                  Make an object file of each source\n"
    "  --no-run            Keep the program as a.out unless -o names it, as nvcc does\n"
    "  -I, -D, -U, -l, -L, -O, -std, -Xcompiler and nvcc's other usual flags\n"
    "  -v                  Show the compiler's commands\n"
    "  --help, --version\n\n"
    "Exit codes: the program's own, or 1 for a fault, a crash or a timeout, 2 for bad flags or "
    "source\n"
    "that does not compile, 3 if this machine cannot.\n\n"
    "Examples:\n"
    "  cuemu hello.cu\n"
    "  cuemu --sanitize main.cu kernels.cu -DTILE=16 -- 1000\n"
    "  cuemu --estimate --report page.html transpose.cu\n"
    "  cuemu --sanitize product.cu -o product\n";

/* They concern only NVIDIA's compiler or the GPU. */
static const char ignored_switches[] =
    " -lineinfo --generate-line-info -m64 -use_fast_math "
    "--use_fast_math -Wno-deprecated-gpu-targets --resource-usage -res-usage "
    "-allow-unsupported-compiler --allow-unsupported-compiler -forward-unknown-to-host-compiler "
    "-forward-unknown-to-host-linker -forward-unknown-opts -src-in-ptx --source-in-ptx -pg -dlto "
    "-restrict --restrict -extra-device-vectorization --extra-device-vectorization "
    "-Wno-deprecated-declarations --no-host-device-initializer-list -g3 -ggdb -link --link ";
static const char lambda_switches[] =
    " --expt-extended-lambda -expt-extended-lambda --extended-lambda -extended-lambda ";
static const char constexpr_switches[] = " --expt-relaxed-constexpr -expt-relaxed-constexpr ";
static const char ignored_with_value[] =
    " -arch --gpu-architecture -code --gpu-code -gencode --generate-code -Xptxas --ptxas-options "
    "-maxrregcount --maxrregcount -fmad --fmad -ftz --ftz "
    "-prec-div --prec-div -prec-sqrt --prec-sqrt -cudart --cudart --default-stream "
    "-default-stream -Xcudafe -diag-suppress --diag-suppress -t --threads -Xnvlink "
    "--nvlink-options -Xfatbin --keep-dir -keep-dir -m --machine -dopt --dopt -compress-mode "
    "--compress-mode -split-compile --split-compile -cudadevrt --cudadevrt ";

static const char for_a_card[] =
    " -ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir ";
/* In the order of `goal`. */
static const char *const goal_switches[] = {
    "",
    " -lib --lib ",
    " -shared --shared ",
    " -dlink --device-link ",
    " -E --preprocess ",
    " -M -MM --generate-dependencies --generate-nonsystem-dependencies "};

/* Each of `names` has a space before and after it. */
static bool is_in(const char *names, const char *word, size_t length) {
    return length < 64 && strstr(names, format_short(" %.*s ", (int)length, word).text);
}

/* The value of the flag at **at, if that is one of `names`: after =, or in the next word. */
static const char *value_of(char ***at, const char *names) {
    const char *word = **at;
    size_t length = strcspn(word, "=");
    if (!is_in(names, word, length)) return NULL;
    if (word[length]) return word + length + 1;
    if (!(*at)[1]) die(EXIT_BAD_INPUT, "%s needs a value.", word);
    return *++*at;
}

/* As value_of, but -Ifolder is also allowed. The flag of one letter comes first in `names`. */
static const char *letter_value(char ***at, const char *names) {
    const char *value = value_of(at, names);
    return value ? value : strncmp(**at, names + 1, 2) == 0 ? **at + 2 : NULL;
}

static void add_each(word_list *list, const char *prefix, const char *values,
                     const char *separators) {
    for (size_t length; *(values += strspn(values, separators)); values += length)
        words_add(list,
                  textf("%s%.*s", prefix, (int)(length = strcspn(values, separators)), values));
}

/* The compiler sees each -U before any of the macros, so those that it cancels are dropped here. */
static void undefine(cuemu_options *options, const char *names) {
    add_each(&options->preprocessor, "-U", names, ",");
    const char *list = textf(",%s,", names);
    word_list kept = {0};
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.words[i];
        if (!strstr(list, textf(",%.*s,", (int)strcspn(macro, "=("), macro)))
            words_add(&kept, macro);
    }
    free(options->macros.words);
    options->macros = kept;
}

static void add_source(cuemu_options *options, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0)
        die(EXIT_BAD_INPUT, "cannot read %s: %s.", path, strerror(errno));
    if (S_ISDIR(about.st_mode))
        die(EXIT_BAD_INPUT, "%s is a folder. Name the .cu files in it.", path);
    /* The compiler would take @name for a file of flags. */
    words_add(&options->sources, *path == '@' ? textf("./%s", path) : path);
}

static double read_timeout(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 1e-3 && seconds <= 1e8))
        die(EXIT_BAD_INPUT, "--timeout must be a number of seconds from 0.001 to 1e8, not '%s'.",
            format_excerpt(text).text);
    return seconds;
}

/* nvcc takes the host's compiler, or its folder. */
static const char *compiler_at(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode) ? textf("%s/g++", path) : path;
}

static bool read_switch(cuemu_options *options, const char *word) {
    size_t length = strlen(word);
    if (is_in(" --help -h --version -V ", word, length)) {
        fputs(is_in(" --help -h ", word, length) ? help : "cuemu " LAB_VERSION "\n" NVCC_VERSION,
              stdout);
        flush_stdout();
        exit(EXIT_AGREES);
    }
    if (is_in(for_a_card, word, length))
        die(unsupported_status(), "%s asks for a GPU's code, and cuemu makes only the CPU's.",
            word);
    for (goal asked = ARCHIVE; asked <= DEPENDENCIES; asked++) {
        if (!is_in(goal_switches[asked], word, length)) continue;
        if (options->goal != DEVICE_LINK) options->goal = asked;
        return true;
    }
    /* CMake knows a compiler by the a.out that it leaves under --keep. */
    bool *flag = is_in(" --no-run --keep -keep ", word, length)         ? &options->never_runs
                 : is_in(" --sanitize ", word, length)                  ? &options->sanitize
                 : is_in(" --profile ", word, length)                   ? &options->profile
                 : is_in(" --estimate ", word, length)                  ? &options->estimate
                 : is_in(" --sample ", word, length)                    ? &options->sample
                 : is_in(" --json ", word, length)                      ? &options->json
                 : is_in(" -c --compile -dc --device-c ", word, length) ? &options->compile_only
                 : is_in(" -g --debug ", word, length)                  ? &options->debug
                 : is_in(" -G --device-debug ", word, length)           ? &options->device_debug
                 : is_in(" --gdb ", word, length)                       ? &options->gdb
                 : is_in(" --run -run ", word, length)                  ? &options->run
                 : is_in(" -v --verbose ", word, length)                ? &options->verbose
                 : is_in(lambda_switches, word, length)    ? &options->dialect.extended_lambdas
                 : is_in(constexpr_switches, word, length) ? &options->dialect.relaxed_constexpr
                                                           : NULL;
    if (flag) *flag = true;
    options->dialect.relocatable |= is_in(" -dc --device-c ", word, length);
    return flag || is_in(ignored_switches, word, length);
}

static bool read_valued(cuemu_options *options, char ***at) {
    const char *value;
    if (value_of(at, ignored_with_value)) return true;
    if ((value = value_of(at, " -rdc --relocatable-device-code ")))
        options->dialect.relocatable = strcmp(value, "true") == 0;
    else if ((value = value_of(at, " --timeout "))) options->timeout = read_timeout(value);
    else if ((value = value_of(at, " -x --x "))) options->all_is_cuda = strcmp(value, "cu") == 0;
    else if ((value = value_of(at, " --card "))) options->card = value;
    else if ((value = value_of(at, " --report "))) options->report = value;
    else if ((value = value_of(at, " -ccbin --compiler-bindir ")))
        options->compiler = compiler_at(value);
    else if ((value = value_of(at, " -std --std ")))
        add_each(&options->compiler_flags, "-std=", value, "");
    else if ((value = value_of(at, " --optimize ")))
        add_each(&options->compiler_flags, "-O", value, "");
    else if ((value = value_of(at, " -Xcompiler --compiler-options ")))
        add_each(&options->compiler_flags, "", value, ", ");
    else if ((value = value_of(at, " -Xlinker --linker-options ")))
        add_each(&options->linker, "-Wl,", value, " ");
    else if ((value = value_of(at, " -Werror --Werror ")))
        words_add(&options->compiler_flags, "-Werror");
    else if ((value = value_of(at, " -include --pre-include ")))
        words_add_all(&options->preprocessor, WORDS("-include", value));
    else if ((value = value_of(at, " -isystem --system-include ")))
        add_include_folder(&options->preprocessor, "-isystem", value);
    else if ((value = value_of(at, " -MF "))) add_each(&options->dependencies, "-MF", value, "");
    else if ((value = value_of(at, " -MT "))) add_each(&options->dependencies, "-MT", value, "");
    else if ((value = letter_value(at, " -o --output-file "))) options->output = value;
    else if ((value = letter_value(at, " -I --include-path ")))
        add_include_folder(&options->preprocessor, "-I", value);
    else if ((value = letter_value(at, " -U --undefine-macro "))) undefine(options, value);
    else if ((value = letter_value(at, " -D --define-macro "))) words_add(&options->macros, value);
    else if ((value = letter_value(at, " -L --library-path ")))
        add_each(&options->linker, "-L", value, "");
    else if ((value = letter_value(at, " -l --library ")))
        for (char *rest = textf("%s", value), *name; (name = strsep(&rest, ","));)
            add_library(&options->linker, name);
    return value != NULL;
}

static void read_flag(cuemu_options *options, char ***at) {
    const char *word = **at;
    if (read_switch(options, word) || read_valued(options, at)) return;
    if (is_in(" -MMD -MD -MP ", word, strlen(word))) words_add(&options->dependencies, word);
    else if (strncmp(word, "-Wl,", 4) == 0 || strcmp(word, "-rdynamic") == 0)
        words_add(&options->linker, word);
    else if (strchr("OWf", word[1] ? word[1] : '?') || strncmp(word, "-march=", 7) == 0 ||
             is_in(" -w -pthread -pedantic ", word, strlen(word)))
        words_add(&options->compiler_flags, word);
    else
        die(EXIT_BAD_INPUT, "unknown flag '%s'. A program's own flags go after --; see --help.",
            format_excerpt(word).text);
}

static void refuse_to_replace_a_source(const cuemu_options *options) {
    static const char *const kinds[] = {".cu", ".cuh", ".c", ".cpp", ".h"};
    struct stat target, source;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (has_extension(options->output, kinds[i]))
            die(EXIT_BAD_INPUT, "-o %s: that is the name of a source file.", options->output);
    for (size_t i = 0; i < options->sources.count && stat(options->output, &target) == 0; i++)
        if (stat(options->sources.words[i], &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            die(EXIT_BAD_INPUT, "-o %s would replace a source.", options->output);
}

static void check_estimate_flags(const cuemu_options *options) {
    if (options->report && !is_checked(options))
        die(EXIT_BAD_INPUT,
            "--report shows what --sanitize, --profile or --estimate finds. Add one.");
    if (options->report && !has_extension(options->report, ".html") &&
        !has_extension(options->report, ".htm"))
        die(EXIT_BAD_INPUT, "--report takes the name of a page, such as page.html, not '%s'.",
            format_excerpt(options->report).text);
    if (options->card && !options->estimate && !options->report)
        die(EXIT_BAD_INPUT, "--card names the card of --estimate. Add that flag.");
    if (options->sample && (!options->estimate || options->sanitize))
        die(EXIT_BAD_INPUT,
            "--sample goes with --estimate, and leaves nothing for --sanitize to check.");
}

cuemu_options read_options(int argc, char **argv) {
    cuemu_options options = {0};
    word_list named = {0};
    char **at = expand_options_files(argv + (argc > 0));
    for (; *at && strcmp(*at, "--") != 0; at++) {
        if (**at == '-') read_flag(&options, &at);
        else words_add(&named, *at);
    }
    if (options.verbose) describe_toolkit(options.compiler ? options.compiler : default_compiler());
    for (size_t i = 0; i < named.count; i++) add_source(&options, named.words[i]);
    free(named.words);
    if (options.goal != PROGRAM) options.compile_only = false;
    if (!options.output && !options.compile_only && options.goal < PREPROCESSED &&
        (options.goal || options.never_runs))
        options.output = options.goal == DEVICE_LINK ? "a_dlink.o"
                         : options.goal == ARCHIVE   ? "a.a"
                                                     : "a.out";
    if (*at) words_add_all(&options.arguments, (const char *const *)at + 1);
    options.device_debug |= options.gdb;
    options.debug |= options.device_debug;
    options.run = !options.compile_only && (options.run || options.gdb || *at || !options.output);
    if (options.sources.count == 0)
        die(EXIT_BAD_INPUT, "name a .cu file, as in: cuemu --sanitize main.cu. See --help.");
    check_estimate_flags(&options);
    if (options.output) refuse_to_replace_a_source(&options);
    if (options.compile_only && options.output && options.sources.count > 1)
        die(EXIT_BAD_INPUT, "-c with -o takes one source.");
    return options;
}
