#include "session.h"

#include <string.h>

#include "../../cuemu/profile/settings.h"
#include "../check/commands.h"
#include "../check/gather.h"
#include "../check/source.h"
#include "../exercise/signature.h"
#include "whole_file.h"

/* Nobody is graded here, so the limits only stop what has run away. */
enum { PATIENT_SECONDS = 60, GENEROUS_MIB = 2048 };

session *open_session(const command_line *line, bool may_use_gpu) {
    session *own = arena_keep(host_alloc(1, sizeof *own));
    lab_task task = read_remembered_task(line);
    own->handed = gather_files(line->operands + 1);
    const handed_file *first = own->handed.files;
    if (!is_source(first->name) || !read_source(first->path))
        die(EXIT_BAD_INPUT, "%s is no source of up to 1 MiB. Name a .cu file.", first->name);
    own->setup = read_own_setup(line, task.lab, true, may_use_gpu);
    own->setup.seconds = PATIENT_SECONDS, own->setup.memory_mib = GENEROUS_MIB;
    own->source = (solution){task, plan_for(task.lab, task.variant), &own->setup,
                             .placed = place_files(&own->setup, own->handed)};
    return own;
}

build_kind usual_build(const session *own) {
    return own->setup.card.is_there ? BUILD_GPU : BUILD_EMULATOR;
}

const char *build_session(session *own, build_kind kind) {
    solution *source = &own->source;
    bool is_first = !source->linked;
    stage built = solution_build(source, kind).stage;
    if (built.state != PASSED)
        return textf("%s: %s.\n%s", own->handed.files->name, built.summary,
                     built.detail ? built.detail : "");
    if (!source->has_solve)
        return "There is no function solve. Keep the starter's line that begins with extern \"C\" "
               "int solve.\n";
    if (is_first) apply_choices(source, kind, own->handed, &(outcome){.is_source = true});
    return NULL;
}

/* In an exercise, the numbers of SIZE go to its integers in turn. */
const char *size_flags(const graded_lab *lab, const char *size) {
    if (!*size || size[strspn(size, "0123456789x^")])
        die(EXIT_BAD_INPUT, "a size is like 33, 40x30 or 2^20, not '%s'.",
            format_excerpt(size).text);
    if (!lab->folder) return textf("%s %s", lab->size_flag, size);
    const char *flags = "", *const *part = parts_of(size, "x");
    EACH_PARAMETER(each, lab->signature)
    if (each->role == ROLE_WHOLE && *part)
        flags = textf("%s%s--%s %s", flags, *flags ? " " : "", each->name, *part++);
    if (*part) die(EXIT_BAD_INPUT, "the size %s has more numbers than solve takes.", size);
    return flags;
}

const char *begin_timing(session *own, const char *card, runner *with, const char **device) {
    if (own->setup.card.is_there && !card) {
        *with = (runner){&own->source, BUILD_GPU, .is_large = true};
        *device = own->setup.card.name;
        return build_session(own, BUILD_GPU);
    }
    cuemu_profile_settings settings = {.estimate = 1, .card = card_read(card)};
    write_whole(textf("%s/.profile", own->source.placed.folder), (const char *)&settings,
                sizeof settings);
    *with = (runner){&own->source, BUILD_CHECKER, "LABGRADE_PROFILE=.profile", .is_large = true};
    *device = textf("%s", settings.card.name);
    own->source.checker_flag = "--estimate";
    return build_session(own, BUILD_CHECKER);
}

trial_result time_case(runner *with, const char *flags, uint64_t seed) {
    trial_result first = run_case(with, flags, seed, NULL);
    return with->kind == BUILD_GPU && first.verdict == TRIAL_RIGHT
               ? run_case(with, flags, seed, NULL)
               : first;
}
