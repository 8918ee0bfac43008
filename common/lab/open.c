/* The flags that every lab has. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "host.h"
#include "libraries.h"
#include "text.h"

static const flag_spec no_flags[] = {{0}};

static const flag_spec variant_flags[] = {
    {"variant", "N|all",
     "A row of the course's table (default: the first). Other flags override it"},
    {"list", NULL, "Show the variants and the kernels"},
    {0}};

static const flag_spec common_flags[] = {
    {"seed", "S", "Of the random inputs, which are the same on every machine (default 1)"},
    {"kernel", "NAME|all", "A rung of the ladder, or several with commas (default all)"},
    {"backend", "auto|gpu|emu", "auto is the GPU, or else the emulator; gpu never falls back"},
    {"device", "I", "Which GPU (default 0)"},
    {"sanitize", NULL,
     "Run the kernels under the emulator's checker, which names races and bad accesses by line"},
    {"profile", NULL,
     "List the kernels' memory sectors, bank conflicts and divergent branches by line, on the "
     "emulator"},
    {"estimate", NULL,
     "Estimate each kernel's time on a card, with no GPU. Only some blocks run, and no result is "
     "checked"},
    {"card", "NAME|FILE", "That card: h100 (default), t4, rtx3060, or your own description"},
    {"repeat", "N", "Timed runs of each kernel (default: up to 20 in half a second)"},
    {"save-input", "DIR", "Write the inputs as .npy and .txt, for your own program to read"},
    {"output", "FILE",
     "Write the last kernel's result: .npy, .mtx, .txt, .csv or .tsv. May be repeated. In any "
     "file name, {variant} stands for the variant's number"},
    {"verify", "FILE", "Check a result made elsewhere against the CPU. Runs no kernel"},
    {"report", "FILE.html",
     "Write a self-contained page for a lab report. --sanitize, --profile and --estimate add their "
     "pictures"},
    {"json", NULL, "Print one JSON object a line, and nothing else"},
    {"brief", NULL, "Print one row for each problem"},
    {"no-header", NULL, "Leave out the heading of --brief, and the notice of the emulator"},
    {"help", NULL, "Show this"},
    {"version", NULL, "Show the version"},
    {0}};

static void print_ladder(const lab_rung *ladder) {
    puts("\nKernels:");
    for (const lab_rung *rung = ladder; rung->name; rung++)
        printf("  %-11s %s\n", rung->name, rung->idea);
}

static void print_help(const lab_info *info, const flag_spec *const *tables) {
    printf("%s: %s\n\nUsage: %s [flags]\n\n", info->name, info->title, info->name);
    for (; *tables; tables++) flags_print_help(stdout, *tables);
    print_ladder(info->ladder);
    printf("\nExit codes: 0 all agrees, 1 a result is wrong, 2 bad flags or input, 3 this machine "
           "cannot.\n\nExamples:\n%s",
           info->examples);
}

static void answer_and_exit(const lab_session *lab, const flag_spec *const *tables) {
    if (flag_text(&lab->flags, "help")) {
        print_help(lab->info, tables);
    } else if (flag_text(&lab->flags, "version")) {
        printf("%s %s\n", lab->info->name, LAB_VERSION);
    } else if (flag_text(&lab->flags, "list")) {
        flags_exclude(&lab->flags, "list", "json");
        lab->info->list_variants(stdout);
        print_ladder(lab->info->ladder);
    } else {
        return;
    }
    flush_stdout();
    exit(EXIT_AGREES);
}

static bool is_all(const char *name, size_t length) {
    return length == 3 && strncmp(name, "all", 3) == 0;
}

static uint64_t rungs_called(const lab_rung *ladder, const char *name, size_t length) {
    uint64_t rungs = 0;
    bool all = is_all(name, length);
    for (int i = 0; ladder[i].name; i++) {
        bool named = strlen(ladder[i].name) == length && strncmp(ladder[i].name, name, length) == 0;
        if (named || (all && !ladder[i].on_request)) rungs |= UINT64_C(1) << i;
    }
    if (rungs) return rungs;
    char *known;
    size_t size;
    FILE *out = text_open(&known, &size);
    for (int i = 0; ladder[i].name; i++) fprintf(out, "%s, ", ladder[i].name);
    text_close(out);
    die(EXIT_BAD_INPUT, "there is no kernel '%s'. Choose from %sor all.",
        format_excerpt(format_short("%.*s", (int)length, name).text).text, known);
}

static void read_rungs(lab_session *lab) {
    const lab_rung *ladder = lab->info->ladder;
    if (!flag_text(&lab->flags, "kernel")) lab->rungs = rungs_called(ladder, "all", 3);
    const char *names;
    for (int n = 0; (names = flag_nth(&lab->flags, "kernel", n)); n++) {
        do {
            size_t length = strcspn(names, ",");
            uint64_t rungs = rungs_called(ladder, names, length);
            lab->rungs |= rungs;
            if (!is_all(names, length)) lab->named_rungs |= rungs;
            names += length;
        } while (*names++);
    }
}

static void read_variants(lab_session *lab) {
    const char *text = flag_text(&lab->flags, "variant");
    int count = lab->info->variants, first = !lab->info->has_variant_zero;
    if (count == 0) {
        lab->first_variant = lab->last_variant = -1;
    } else if (text && strcmp(text, "all") == 0) {
        lab->first_variant = first;
        lab->last_variant = count;
    } else {
        lab->first_variant = (int)flag_whole(&lab->flags, "variant", (uint64_t)first,
                                             (uint64_t)first, (uint64_t)count);
        lab->last_variant = lab->first_variant;
    }
}

static void read_estimate_flags(lab_session *lab) {
    flags_exclude(&lab->flags, "estimate", "verify sanitize repeat window confirm");
    if (!lab->sweeping) flags_exclude(&lab->flags, "estimate", "output");
    lab->estimating = flag_text(&lab->flags, "estimate") != NULL;
    lab->sampling = lab->estimating && !lab->info->needs_every_block;
    const char *card = flag_text(&lab->flags, "card");
    if (lab->estimating || (lab->report_path && (lab->sanitize || lab->profile)))
        lab->card = card_read(card);
    else if (card) die(EXIT_BAD_INPUT, "--card names the card of --estimate. Add that flag.");
}

lab_session *lab_open(const lab_info *info, int argc, char **argv) {
    set_program_name(info->name);
    /* A closed pipe is then a failed write, and temporaries are removed. */
    signal(SIGPIPE, SIG_IGN);
    watch_library_exits();
    const flag_spec *const tables[] = {info->variants ? variant_flags : no_flags, info->flags[0],
                                       info->flags[1] ? info->flags[1] : no_flags, common_flags,
                                       NULL};
    lab_session *lab = host_alloc(1, sizeof *lab);
    lab->info = info;
    lab->sibling = info->name;
    lab->argv = argv;
    lab->flags = flags_parse(tables, argc, argv);
    answer_and_exit(lab, tables);

    read_variants(lab);
    read_rungs(lab);
    lab->seed = flag_whole(&lab->flags, "seed", 1, 0, UINT64_MAX);
    lab->repeat = (int)flag_whole(&lab->flags, "repeat", 0, 1, 1000000);
    lab->device_index = (int)flag_whole(&lab->flags, "device", 0, 0, 1023);
    lab->json = flag_text(&lab->flags, "json") != NULL;
    lab->brief = flag_text(&lab->flags, "brief") != NULL;
    lab->no_header = flag_text(&lab->flags, "no-header") != NULL;
    lab->sweeping = flag_text(&lab->flags, "sweep") != NULL;
    lab->sanitize = flag_text(&lab->flags, "sanitize") != NULL;
    lab->profile = flag_text(&lab->flags, "profile") != NULL;
    lab->verify_path = flag_text(&lab->flags, "verify");
    lab->report_path = flag_text(&lab->flags, "report");
    lab->inputs_folder = flag_text(&lab->flags, "save-input");
    lab->verifying = lab->verify_path != NULL;
    flags_exclude(&lab->flags, "verify", "output sanitize profile");
    flags_exclude(&lab->flags, "json", "brief");
    read_estimate_flags(lab);
    check_file_flags(lab);
    return lab;
}
