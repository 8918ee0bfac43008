#include "program.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../exercise/glue.h"
#include "machine.h"
#include "whole_file.h"

enum { COMPILER_SECONDS = 60, SHOWN_OUTPUT_BYTES = 3000, MOST_SOURCES = 12 };
enum { COMPILER_MIB = 1024, DRIVER_MIB = 2048 }; /* beyond a solution's own limit */
enum { EXIT_UNSUPPORTED = 4 };

static const char *const programs[] = {"./.emulated", "./.checked", "./.on_gpu"};

const char *solution_program(build_kind kind) { return programs[kind]; }

static const char *part(const char *name) { return suite_file(textf("libexec/labgrade/%s", name)); }

static size_t count_sources(const solution *source) {
    size_t count = 0;
    for (size_t i = 0; i < source->placed.count; i++) count += source->placed.files[i].is_compiled;
    return count;
}

static word_list begin_command(const solution *source, build_kind kind) {
    const gpu_card *card = &source->setup->card;
    word_list command = {0};
    if (kind == BUILD_GPU) {
        words_split(&command, textf("nvcc -O3 -arch=sm_%d%d %s", card->major, card->minor,
                                    count_sources(source) > 1 ? "-rdc=true" : "--no-device-link"));
    } else {
        words_add(&command, suite_file("bin/cuemu"));
        if (kind == BUILD_CHECKER)
            words_add_all(&command, WORDS("--sanitize", source->checker_flag));
    }
    words_add_all(&command, source->placed.include_flags.words);
    for (const char *const *macro = variant_macros(source->task.lab, source->task.variant); *macro;
         macro++)
        words_add(&command, textf("-D%s", *macro));
    if (source->placed.uses_basics) words_add(&command, textf("-I%s", part("common")));
    return command;
}

/* `failure` is the summary if the tool refuses. */
static build_result run_tool(const solution *source, build_kind kind, word_list command,
                             const char *failure) {
    const check_setup *setup = source->setup;
    double mib = setup->memory_mib + (kind == BUILD_GPU ? COMPILER_MIB : 0);
    process_plan plan = {.command = command,
                         .folder = source->placed.folder,
                         .limits = {COMPILER_SECONDS, mib * 0x1p20, SHOWN_OUTPUT_BYTES}};
    words_add_all(&plan.environment, WORDS(textf("TMPDIR=%s", plan.folder),
                                           textf("CUEMU_UNSUPPORTED_EXIT=%d", EXIT_UNSUPPORTED)));
    process *tool = sandbox_start(&setup->box, FOR_COMPILER, NULL, plan);
    process_finish(tool);
    const char *said = process_output(tool);
    if (tool->status == 0) return (build_result){.stage = {PASSED, NULL, said}};
    if (tool->over)
        return (build_result){.stage = {FAILED, textf("the compiler %s", process_fate(tool)), said},
                              .met_a_limit = true};
    if (was_ended_from_outside(tool) || (kind != BUILD_GPU && tool->status == EXIT_CANNOT) ||
        tells_of_a_shortage(said))
        die(EXIT_CANNOT, "the compiler %s: %s", process_fate(tool), said);
    if (strstr(said, strerror(EFBIG)) || strstr(said, strsignal(SIGXFSZ))) {
        require_no_file_limit(MOST_COMPILED_BYTES);
        failure = textf("it compiles to a file of over %d MiB", MOST_COMPILED_BYTES >> 20);
    }
    return (build_result){{FAILED, failure, said},
                          .is_unsupported = kind != BUILD_GPU && tool->status == EXIT_UNSUPPORTED};
}

static const char *object_of(size_t file, build_kind kind) {
    return textf("%s%zu.o", programs[kind], file);
}

static build_result compile(const solution *source, build_kind kind, size_t file) {
    const char *path = source->placed.files[file].path;
    word_list command = begin_command(source, kind);
    if (!has_extension(path, ".c")) words_split(&command, "-std=c++17 -x cu");
    words_add_all(&command, WORDS("-c", path, "-o", object_of(file, kind)));
    return run_tool(source, kind, command, "it does not compile");
}

static const char *adapter_of(const solution *source) {
    const graded_lab *lab = source->task.lab;
    if (!lab->folder) return part(textf("%s.o", lab->name));
    const char *path = textf("%s/.adapter.c", source->placed.folder),
               *text = adapter_source(lab->signature);
    /* A compiler has written in this folder, so what lies there is not followed. */
    (void)unlink(path);
    write_whole(path, text, strlen(text));
    (void)chmod(path, 0644);
    return "./.adapter.c";
}

static build_result link_files(const solution *source, build_kind kind, uint64_t files) {
    static const char *const workers[] = {"worker.emu.o", "worker.check.o", "worker.gpu.o"};
    word_list command = begin_command(source, kind);
    words_add_all(&command, WORDS("-Xlinker", "--wrap=main", part(workers[kind])));
    if (kind == BUILD_GPU)
        words_add_all(&command,
                      WORDS("-Xlinker", "--wrap=cudaMalloc,--wrap=cudaFree", part("pool.gpu.o")));
    for (size_t i = 0; i < source->placed.count; i++)
        if (files >> i & 1) words_add(&command, object_of(i, kind));
    for (const char *const *name = WORDS("basics.c", "clock.c", "random.c");
         source->placed.uses_basics && *name; name++)
        words_add(&command, part(textf("common/basics/%s", *name)));
    words_add_all(&command, WORDS(adapter_of(source), "-o", programs[kind]));
    return run_tool(source, kind, command, "it does not link");
}

static process *start_once(const solution *source, build_kind kind, const char *variable,
                           worker_greeting *greeting) {
    const check_setup *setup = source->setup;
    double mib = setup->memory_mib + (kind == BUILD_GPU ? DRIVER_MIB : 0);
    process_plan plan = {.folder = source->placed.folder,
                         .limits = {setup->seconds, mib * 0x1p20, SHOWN_OUTPUT_BYTES},
                         .has_channel = true};
    words_add(&plan.command, programs[kind]);
    /* With one thread the emulator's order is fixed, and so is a racy solution's grade. Its card is
     * large, as the limit is on the memory that is really used. */
    words_split(&plan.environment, "OMP_NUM_THREADS=1 CUEMU_MEMORY=17179869184");
    if (variable) words_add(&plan.environment, variable);
    if (kind == BUILD_GPU) {
        words_add(&plan.environment, textf("LABGRADE_DEVICE=%d", setup->device));
        pass_on(&plan.environment, "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER");
    }
    process *worker =
        sandbox_start(&setup->box, kind == BUILD_GPU ? FOR_GPU : FOR_EMULATOR, &setup->card, plan);
    process_receive(worker, greeting, sizeof *greeting);
    return worker;
}

process *solution_start(const solution *source, build_kind kind, const char *variable,
                        worker_greeting *greeting) {
    process *worker = start_once(source, kind, variable, greeting);
    if (!worker->has_ended || worker->over) return worker;
    require_sound_machine(source, kind);
    return start_once(source, kind, variable, greeting);
}

/* A program that ends before its greeting is taken for a solution, whose trials then say why. */
static void settle(solution *source, build_kind kind, uint64_t files) {
    worker_greeting greeting;
    process *worker = solution_start(source, kind, NULL, &greeting);
    if (worker->has_ended) greeting = (worker_greeting){1, 0};
    process_stop(worker);
    source->linked = files;
    source->has_solve = greeting.has_solve, source->has_main = greeting.has_main;
}

/* Compiles the files of the mask. Returns those that compiled, and keeps the first failure. */
static uint64_t compile_each(const solution *source, build_kind kind, uint64_t files,
                             build_result *built) {
    for (size_t i = 0; i < source->placed.count; i++) {
        if (!(files >> i & 1)) continue;
        build_result one = compile(source, kind, i);
        if (one.stage.state != PASSED) files &= ~(UINT64_C(1) << i);
        if (built->stage.state == FAILED) continue;
        if (one.stage.state == FAILED) *built = one;
        else built->stage.detail = textf("%s%s", built->stage.detail, one.stage.detail);
    }
    return files;
}

/* The first file alone has no `solve` or does not link. All together may, or else a pair: the rest
 * are then older versions or other programs. A whole program is the second best. */
static build_result link_with_others(solution *source, build_kind kind, build_result alone) {
    uint64_t others = 0, best = source->has_main ? source->linked : 0;
    for (size_t i = 1; i < source->placed.count && __builtin_popcountll(others) < MOST_SOURCES; i++)
        others |= (uint64_t)source->placed.files[i].is_compiled << i;
    build_result compiled = {.stage = {PASSED, NULL, ""}}, all = alone;
    others = compile_each(source, kind, others, &compiled);
    for (size_t i = 0; i < source->placed.count && others; i++) {
        uint64_t added = i ? others & UINT64_C(1) << i : others;
        if (!added || (i && added == others)) continue;
        build_result linked = link_files(source, kind, 1 | added);
        if (i == 0) all = linked;
        if (linked.stage.state != PASSED) continue;
        settle(source, kind, 1 | added);
        if (source->has_solve) return linked;
        if (source->has_main && !best) best = source->linked;
    }
    if (!best) return compiled.stage.state == FAILED ? compiled : all;
    build_result linked = link_files(source, kind, best);
    settle(source, kind, best);
    return linked;
}

static build_result build(solution *source, build_kind kind) {
    build_result built = {.stage = {PASSED, NULL, ""}};
    uint64_t files = source->linked ? source->linked : 1;
    if (compile_each(source, kind, files, &built) != files) return built;
    build_result linked = link_files(source, kind, files);
    if (!source->linked) {
        if (linked.stage.state == PASSED) settle(source, kind, files);
        if (!source->has_solve) linked = link_with_others(source, kind, linked);
    }
    return linked.stage.state == PASSED ? built : linked;
}

build_result solution_build(solution *source, build_kind kind) {
    build_result built = build(source, kind);
    if (built.stage.state != PASSED) require_sound_machine(source, kind);
    /* The machine may have been at fault a moment ago. */
    if (built.stage.state != PASSED && !built.met_a_limit) built = build(source, kind);
    if (!*built.stage.detail) built.stage.detail = NULL;
    return built;
}

void require_sound_machine(const solution *failed, build_kind kind) {
    static const char text[] = "extern \"C\" int solve() { return 0; }\n";
    static bool is_known[BUILD_GPU + 1];
    require_spare_disk(failed->setup->scratch);
    if (is_known[kind] && kind != BUILD_GPU) return;
    handed_file file = {textf("%s/sound.cu", failed->setup->scratch), "sound.cu"};
    write_whole(file.path, text, strlen(text));
    solution sound = {failed->task, failed->plan, failed->setup,
                      place_files(failed->setup, (handed_files){&file, 1}), .linked = 1};
    stage built = build(&sound, kind).stage;
    if (built.state != PASSED)
        die(EXIT_CANNOT, "this machine cannot build even an empty solution: %s.\n%s", built.summary,
            built.detail);
    worker_greeting greeting;
    process *worker = start_once(&sound, kind, NULL, &greeting);
    if (worker->has_ended)
        die(EXIT_CANNOT, "this machine cannot run even an empty solution: it %s.\n%s",
            process_fate(worker), process_output(worker));
    process_stop(worker);
    is_known[kind] = true;
}
