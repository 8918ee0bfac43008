/* cuemu: compiles a CUDA program for the emulator, and runs it. docs/cuemu.md is its manual. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arena.h"
#include "compile.h"
#include "gdb.h"
#include "outfile.h"
#include "settings.h"
#include "temp_dir.h"
#include "text.h"
#include "toolkit.h"
#include "whole_file.h"

/* A name without its folder and its extension. */
static char *stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *dot = strrchr(name, '.');
    return textf("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

static void keep(const char *made, const char *path, bool is_program) {
    size_t size;
    char *bytes = read_whole(made, &size);
    FILE *out = outfile_open(path);
    fwrite(bytes, 1, size, out);
    struct stat about;
    if (is_program && fstat(fileno(out), &about) == 0 && S_ISREG(about.st_mode))
        (void)fchmod(fileno(out), about.st_mode | (about.st_mode & 0444) >> 2);
    outfile_close(out);
    outfile_commit();
    free(bytes);
}

/* The program replaces this one, from an open file that is already deleted. So nothing is left
 * behind, however it ends. */
static _Noreturn void become(const cuemu_options *options, const char *program) {
    int file = open(program, O_RDONLY | O_CLOEXEC);
    temp_close();
    word_list arguments = {0};
    words_add(&arguments, options->output ? options->output : stem_of(options->sources.words[0]));
    words_add_all(&arguments, options->arguments.words);
    if (file >= 0) fexecve(file, (char **)arguments.words, environ);
    die(EXIT_CANNOT, "cannot start the program: %s. Set TMPDIR to a folder whose files may be run.",
        strerror(errno));
}

static int show_readings(const cuemu_options *options) {
    FILE *out = options->output ? outfile_open(options->output) : stdout;
    for (int i = 0; i < (int)options->sources.count; i++) {
        size_t size;
        fputs(arena_keep(read_whole(read_only(options, i), &size)), out);
    }
    if (options->output) outfile_close(out), outfile_commit();
    flush_stdout();
    return EXIT_AGREES;
}

int main(int argc, char **argv) {
    set_program_name("cuemu");
    static cuemu_options options;
    static word_list objects;
    options = read_options(argc, argv);
    if (options.output) outfile_check(options.output);
    if (options.report) outfile_check(options.report);
    cuemu_program_settings settings = settings_for(&options);
    temp_open();
    if (options.goal >= PREPROCESSED) return show_readings(&options);
    for (int i = 0; i < (int)options.sources.count; i++)
        words_add(&objects, compile_source(&options, i));
    for (size_t i = 0; options.compile_only && i < objects.count; i++)
        keep(objects.words[i],
             options.output ? options.output : textf("%s.o", stem_of(options.sources.words[i])),
             false);
    if (options.compile_only) return EXIT_AGREES;
    if (options.goal != PROGRAM) {
        keep(make_library(&options, &objects), options.output, options.goal == SHARED_LIBRARY);
        return EXIT_AGREES;
    }
    const char *program = link_program(&options, &settings, &objects);
    if (options.output) keep(program, options.output, true);
    if (options.gdb) return run_in_gdb(&options, kit_file("start.gdb"), program);
    if (options.run) become(&options, program);
    return EXIT_AGREES;
}
