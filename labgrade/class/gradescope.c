/* labgrade gradescope: the zip that Gradescope builds an autograder from. */
#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../authoring/package.h"
#include "../command.h"
#include "../scratch.h"
#include "enrol.h"
#include "outfile.h"
#include "overrides.h"
#include "whole_file.h"

enum { USUAL_CONTAINER_MIB = 768, OWN_MIB = 256 };

/* AUTOGRADER moves the whole layout, to try it outside Gradescope. */
static const char setup_script[] =
    "#!/bin/bash\n"
    "set -euo pipefail\n"
    "root=${AUTOGRADER:-/autograder}\n"
    "packages=(g++ make pkg-config libpng-dev libopenblas-dev libarchive-dev libcsv-dev "
    "libjansson-dev libuchardet-dev tzdata)\n"
    "if ! dpkg -s \"${packages[@]}\" >/dev/null 2>&1; then\n"
    "    apt-get update\n"
    "    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "
    "\"${packages[@]}\"\n"
    "fi\n"
    "umask 022\n"
    "mkdir -p \"$root/kit\"\n"
    "tar -xzf \"$root/source/kit.tar.gz\" -C \"$root/kit\"\n"
    "make -j2 -C \"$root/kit\" -f make/kit.mk LAB=%s CLASS=1 NVCC=\n"
    "# A submission runs as nobody. It needs the compiler, and must not reach the judge or the "
    "class.\n"
    "chmod 711 \"$root\"\n"
    "chmod 700 \"$root/source\"\n"
    "find \"$root/kit/libexec\" -maxdepth 1 -name '*.emu' -exec chmod 700 {} +\n"
    "find \"$root/kit\" -mindepth 1 -maxdepth 1 ! -name bin ! -name libexec -exec chmod 700 {} +\n";

static const char run_script[] = "#!/bin/bash\n"
                                 "set -euo pipefail\n"
                                 "root=${AUTOGRADER:-/autograder}\n"
                                 "mkdir -p \"$root/results\"\n"
                                 "chmod go= \"$root/results\" \"$root/source\" "
                                 "\"$root/submission\" \"$root/submission_metadata.json\"\n"
                                 "exec \"$root/kit/bin/labgrade\" autograde %s \"$root\"%s\n";

static void add_member(struct archive *zip, const char *name, const char *bytes, size_t size) {
    struct archive_entry *header = archive_entry_new();
    if (!header) die(EXIT_CANNOT, "out of memory.");
    archive_entry_set_pathname(header, name);
    archive_entry_set_size(header, (la_int64_t)size);
    archive_entry_set_mode(header, AE_IFREG | (strncmp(bytes, "#!", 2) == 0 ? 0755 : 0644));
    archive_entry_set_mtime(header, time(NULL), 0);
    if (archive_write_header(zip, header) != ARCHIVE_OK ||
        archive_write_data(zip, bytes, size) != (la_ssize_t)size)
        die(EXIT_CANNOT, "cannot write the zip: %s.", archive_error_string(zip));
    archive_entry_free(header);
}

static void add_text(struct archive *zip, const char *name, const char *text) {
    add_member(zip, name, text, strlen(text));
}

static int run_gradescope(const command_line *line) {
    flags_exclude(&line->flags, "course", "variant seed");
    lab_task task = read_task(line);
    const char *folder = flag_text(&line->flags, "course"),
               *output = flag_text(&line->flags, "output");
    if (!output) output = "autograder.zip";
    if (!has_extension(output, ".zip"))
        die(EXIT_BAD_INPUT, "--output %s: the name must end in .zip.", output);
    course class = folder ? load_course_with(folder, task.lab) : (course){0};
    rubric rules = read_rubric(folder, task.lab);
    if (folder) read_overrides(&class, task.lab, &rules, &line->flags); /* a bad row shows here */
    task.source_flags = rules.source_flags, task.result_flags = rules.result_flags;
    check_task_flags(&task, make_scratch(NULL));

    const char *own = textf("exercises/%s", task.lab->name);
    package exercise = {0};
    if (task.lab->folder) pack_for_grader(&exercise, task.lab, own);
    /* The rubric may name the course's other exercises, so the autograder must know of them. */
    if (folder && exists(textf("%s/exercises.txt", folder)))
        pack_file(&exercise, "exercises.txt", textf("%s/exercises.txt", folder));

    FILE *out = outfile_open(output);
    struct archive *zip = archive_write_new();
    if (!zip || archive_write_set_format_zip(zip) != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(zip, 1) != ARCHIVE_OK ||
        archive_write_open_FILE(zip, out) != ARCHIVE_OK)
        die(EXIT_CANNOT, "cannot write %s.", output);
    const char *variant = task.variant == NO_VARIANT ? "" : textf(" --variant %d", task.variant);
    add_text(zip, "setup.sh", textf(setup_script, task.lab->folder ? "" : task.lab->name));
    add_text(zip, "run_autograder",
             textf(run_script,
                   task.lab->folder ? textf("\"$root/source/%s\"", own) : task.lab->name,
                   folder ? "" : textf("%s --seed %" PRIu64, variant, task.seed)));
    add_text(zip, "rubric.txt", rubric_text(folder));
    size_t size;
    char *bytes = read_whole(suite_file("libexec/labgrade/kit.tar.gz"), &size);
    add_member(zip, "kit.tar.gz", bytes, size);
    free(bytes);
    for (const char *const *name = WORDS("course.json", "overrides.csv"); folder && *name; name++) {
        if (!exists(textf("%s/%s", folder, *name))) continue;
        bytes = arena_keep(read_whole(textf("%s/%s", folder, *name), &size));
        add_member(zip, *name, bytes, size);
    }
    for (const packed_file *file = exercise.files; file < exercise.files + exercise.count; file++)
        add_member(zip, file->name, file->bytes, file->size);
    if (archive_write_close(zip) != ARCHIVE_OK)
        die(EXIT_CANNOT, "cannot write %s: %s.", output, archive_error_string(zip));
    archive_write_free(zip);
    outfile_close(out);
    outfile_commit();
    if (rules.memory + OWN_MIB > USUAL_CONTAINER_MIB)
        notice("the rubric allows %g MiB, so give the autograder at least %g MiB in Gradescope's "
               "settings.",
               rules.memory, rules.memory + OWN_MIB);
    printf("Upload %s as the autograder. %s\n", output,
           folder
               ? textf("It knows the %zu students of %s; write it again when they, the rubric or "
                       "the overrides change.",
                       class.count, folder)
               : textf("Everyone gets %s; --course gives each their own.", describe_task(&task)));
    return EXIT_AGREES;
}

static const flag_spec gradescope_flags[] = {
    {"course", "DIR", "Give each student their own task, and use this rubric"},
    {"output", "FILE.zip", "Where to write (default autograder.zip)"},
    {0}};

const command gradescope_command = {"gradescope",
                                    "LAB",
                                    "write an autograder for Gradescope",
                                    1,
                                    1,
                                    false,
                                    {task_flags, gradescope_flags},
                                    "  labgrade gradescope lab4_tiled --course course\n"
                                    "  labgrade gradescope lab4_tiled --variant 7\n",
                                    run_gradescope};
