#include "program.h"

#include <string.h>
#include <sys/stat.h>

#include "../worker/protocol.h"
#include "whole_file.h"

enum { COMPILER_SECONDS = 60, SHOWN_OUTPUT_BYTES = 3000 };
enum { COMPILER_MIB = 1024, DRIVER_MIB = 2048 }; /* beyond a solution's own limit */

static const char *const programs[] = {"./emulated", "./checked", "./on_gpu"};

solution solution_place(const lab_task *task, const check_setup *setup, const char *name,
                        const char *text, size_t size) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    static int placed;
    size_t stem = strspn(name, plain);
    solution source = {task, setup, textf("%s/%d", setup->scratch, placed++),
                       stem && stem < 64 && strcmp(name + stem, ".cu") == 0 ? name : "solution.cu"};
    sandbox_make_folder(&setup->box, source.folder);
    const char *path = textf("%s/%s", source.folder, source.file);
    write_whole(path, text, size);
    (void)chmod(path, 0644);
    return source;
}

static const char *part(const char *name) { return suite_file(textf("libexec/labgrade/%s", name)); }

/* A student may keep a main of their own in the file. */
static word_list compiler_command(const solution *source, build_kind kind) {
    const gpu_card *card = &source->setup->card;
    word_list command = {0};
    if (kind == BUILD_GPU) {
        words_split(&command, textf("nvcc -std=c++17 -O3 -arch=sm_%d%d --no-device-link -Xlinker "
                                    "--wrap=cudaMalloc,--wrap=cudaFree",
                                    card->major, card->minor));
        words_add_all(&command, WORDS(part("worker.gpu.o"), part("pool.gpu.o")));
    } else {
        words_add(&command, suite_file("bin/cuemu"));
        if (kind == BUILD_CHECKER) words_add(&command, "--sanitize");
        words_add(&command, part(kind == BUILD_CHECKER ? "worker.check.o" : "worker.emu.o"));
    }
    words_add_all(&command,
                  WORDS("-Dmain=student_main", source->file,
                        part(textf("%s.o", source->task->lab->name)), "-o", programs[kind]));
    return command;
}

stage solution_build(const solution *source, build_kind kind) {
    const check_setup *setup = source->setup;
    double mib = setup->memory_mib + (kind == BUILD_GPU ? COMPILER_MIB : 0);
    process_plan plan = {.command = compiler_command(source, kind),
                         .folder = source->folder,
                         .limits = {COMPILER_SECONDS, mib * 0x1p20, SHOWN_OUTPUT_BYTES}};
    words_add(&plan.environment, textf("TMPDIR=%s", source->folder));
    process *compiler = sandbox_start(&setup->box, FOR_COMPILER, NULL, plan);
    process_finish(compiler);
    const char *said = process_output(compiler);
    if (compiler->status == 0) return (stage){PASSED, NULL, *said ? said : NULL}; /* its warnings */
    if (compiler->over)
        return (stage){FAILED, textf("the compiler %s", process_fate(compiler)), said};
    /* The compiler was killed from outside, or the disk is full; the student did neither. */
    if (compiler->status == KILLED || (kind != BUILD_GPU && compiler->status == EXIT_CANNOT))
        die(EXIT_CANNOT, "the compiler failed: %s", said);
    if (strstr(said, "File too large") || strstr(said, "File size limit exceeded"))
        return (stage){
            FAILED, textf("it compiles to a file of over %d MiB", MOST_COMPILED_BYTES >> 20), said};
    if (strstr(said, "undefined reference to `solve'"))
        return (stage){FAILED, "it has no function solve",
                       "Keep the starter's line that begins with extern \"C\" int solve."};
    return (stage){FAILED, "it does not compile", said};
}

process *solution_start(const solution *source, build_kind kind) {
    const check_setup *setup = source->setup;
    double mib = setup->memory_mib + (kind == BUILD_GPU ? DRIVER_MIB : 0);
    process_plan plan = {.folder = source->folder,
                         .limits = {setup->seconds, mib * 0x1p20, SHOWN_OUTPUT_BYTES},
                         .has_channel = true};
    words_add(&plan.command, programs[kind]);
    /* With one thread the emulator's order is fixed, and so is a racy solution's grade. */
    words_split(&plan.environment, textf("OMP_NUM_THREADS=1 CUEMU_MEMORY=%.0f", mib * 0x1p20));
    if (kind == BUILD_GPU) {
        words_add(&plan.environment, textf("LABGRADE_DEVICE=%d", setup->device));
        pass_on(&plan.environment, "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER");
    }
    return sandbox_start(&setup->box, kind == BUILD_GPU ? FOR_GPU : FOR_EMULATOR, &setup->card,
                         plan);
}

void require_sound_machine(const solution *failed, build_kind kind) {
    static const char text[] = "extern \"C\" int solve() { return 0; }\n";
    solution sound = solution_place(failed->task, failed->setup, "sound.cu", text, strlen(text));
    stage built = solution_build(&sound, kind);
    if (built.state != PASSED)
        die(EXIT_CANNOT, "this machine cannot build even an empty solution: %s.\n%s", built.summary,
            built.detail);
    process *worker = solution_start(&sound, kind);
    char word;
    if (!process_receive(worker, &word, 1) || word != WORKER_READY)
        die(EXIT_CANNOT, "this machine cannot run even an empty solution: it %s.\n%s",
            process_fate(worker), process_output(worker));
    process_stop(worker);
}
