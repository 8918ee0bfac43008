#include "options.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host.h"
#include "rungs.h"

enum { MOST_GENERATIONS = 1000000000 };

static const flag_spec life_flags[] = {
    {"size", "N|WxH|WxHxD", "Of the field (default 256x256; variant 1: 250x150; 3D: 32x32x32)"},
    {"generations", "N", "How many to run (default 100)"},
    {"density", "D", "The share of live cells in the random start (default 0.3)"},
    {"rule", "RULE", "Such as B36/S23, /2/3, R2,C0,M0,S5..9,B7..8,NM or 3D4..6/5"},
    {"boundary", "torus|dead", "What lies past an edge"},
    {"param", "NAME=VALUE", "Another reading of the variant; --list names them. May be repeated"},
    {"resize", "GENERATION:WxH", "Resize the field after that generation. May be repeated"},
    {"until-stable", NULL, "End when the field is extinct, still or periodic"},
    {"input", "FILE",
     "The start: a pattern (RLE, .cells, Life 1.05 or 1.06) or a whole field (.npy or text). "
     "--output also writes .rle, .cells and .png"},
    {"activity", "FILE", "The map of active ground in variants 19 and 24, as a pattern or a field"},
    {"check", "auto|whole|cones",
     "The CPU makes the whole field, or only sampled patches (default: whole if that is quick)"},
    {"window", NULL, "Open the editor"},
    {0}};

const lab_info life_info = {.name = "lab6_life",
                            .title = "the Game of Life and its variants",
                            .examples =
                                "  lab6_life --variant 18 --output field.png\n"
                                "  lab6_life --window --variant 9\n"
                                "  lab6_life --input gun.rle --generations 300 --output later.rle\n"
                                "  lab6_life --size 32 --generations 5000 --until-stable\n"
                                "  lab6_life --variant 21 --param old=11 --verify mine.txt\n"
                                "  lab6_life --size 2^16 --generations 1024\n",
                            .flags = {life_flags},
                            .ladder = life_ladder,
                            .variants = LIFE_VARIANTS,
                            .list_variants = list_life_variants,
                            .has_variant_zero = true,
                            .draws_result = true,
                            .own_formats = {".rle", ".cells"}};

/* Returns how many sides were given, or 0. */
static int parse_size(const char *text, life_size *size) {
    int sides[3] = {0}, count = 0;
    do {
        uint64_t side;
        if (count == 3 || !(text = parse_whole(text + (count > 0), &side)) || side < 1 ||
            side > MOST_SIDE)
            return 0;
        sides[count++] = (int)side;
    } while (*text == 'x');
    *size = (life_size){sides[0], count > 1 ? sides[1] : sides[0], sides[2]};
    return *text ? 0 : count;
}

static void add_resize(life_choices *choices, const char *text) {
    life_resize resize;
    uint64_t generation;
    const char *colon = parse_whole(text, &generation);
    if (!colon || *colon != ':' || generation > MOST_GENERATIONS ||
        !parse_size(colon + 1, &resize.size))
        die(EXIT_BAD_INPUT,
            "--resize must be GENERATION:WxH, such as 50:300x200, with sides from 1 to %d, not "
            "'%s'.",
            MOST_SIDE, format_excerpt(text).text);
    if (choices->resize_count == MOST_RESIZES)
        die(EXIT_BAD_INPUT, "--resize may be given %d times.", MOST_RESIZES);
    resize.generation = (int64_t)generation;
    int at = choices->resize_count++;
    for (; at > 0 && choices->resizes[at - 1].generation >= resize.generation; at--) {
        if (choices->resizes[at - 1].generation == resize.generation)
            die(EXIT_BAD_INPUT, "--resize is given twice for generation %" PRIu64 ".", generation);
        choices->resizes[at] = choices->resizes[at - 1];
    }
    choices->resizes[at] = resize;
}

static double read_density(const lab_flags *flags) {
    const char *text = flag_text(flags, "density");
    if (!text) return 0.3;
    char *end;
    double density = strtod(text, &end);
    if (*end || !(density >= 0 && density <= 1))
        die(EXIT_BAD_INPUT, "--density must be a number from 0 to 1, not '%s'.",
            format_excerpt(text).text);
    return density;
}

static char *join_params(const lab_flags *flags) {
    char *params;
    size_t size;
    FILE *out = text_open(&params, &size);
    const char *setting;
    for (int n = 0; (setting = flag_nth(flags, "param", n)); n++) fprintf(out, "%s ", setting);
    text_close(out);
    return params;
}

static life_choices read_choices(const lab_session *lab) {
    static const char *const boundaries[] = {"dead", "torus", NULL};
    const lab_flags *flags = &lab->flags;
    flags_exclude(flags, "input", "density");
    life_choices choices = {
        .variant = flag_text(flags, "variant") ? lab->first_variant : NOT_CHOSEN,
        .torus = flag_choice(flags, "boundary", boundaries, NOT_CHOSEN),
        .rule = flag_text(flags, "rule"),
        .input = flag_text(flags, "input"),
        .activity = flag_text(flags, "activity"),
        .params = join_params(flags),
        .until_stable = flag_text(flags, "until-stable") != NULL,
        .seed = lab->seed,
        .density = read_density(flags),
        .generations = (int64_t)flag_whole(flags, "generations", 100, 0, MOST_GENERATIONS)};
    const char *text = flag_text(flags, "size");
    int sides = text ? parse_size(text, &choices.size) : 0;
    if (text && !sides)
        die(EXIT_BAD_INPUT, "--size must be N, WxH or WxHxD, with sides from 1 to %d, not '%s'.",
            MOST_SIDE, format_excerpt(text).text);
    choices.size_is_one_number = sides == 1;
    for (int n = 0; (text = flag_nth(flags, "resize", n)); n++) add_resize(&choices, text);
    return choices;
}

life_options read_options(const lab_session *lab) {
    static const char *const checks[] = {"auto", "whole", "cones", NULL};
    const lab_flags *flags = &lab->flags;
    life_options options = {.check = flag_choice(flags, "check", checks, CHECK_AUTO),
                            .window = flag_text(flags, "window") != NULL,
                            .names_kernels = flag_text(flags, "kernel") != NULL,
                            .names_generations = flag_text(flags, "generations") != NULL};
    if (options.check == CHECK_CONES && lab->verifying)
        die(EXIT_BAD_INPUT, "--check cones needs the device, and --verify runs no kernel.");
    if (lab->sampling) flags_exclude(flags, "estimate", "until-stable");
    if (lab->verifying) options.check = CHECK_WHOLE;
    options.choices = read_choices(lab);
    for (int n = 0; n == 0 || options.outputs[n - 1]; n++) {
        options.outputs = host_resize(options.outputs, (size_t)n + 1, sizeof *options.outputs);
        options.outputs[n] = flag_nth(flags, "output", n);
    }
    return options;
}

void free_options(life_options *options) {
    free((char *)options->choices.params);
    free(options->outputs);
}

life_choices choices_for(const life_options *options, int variant) {
    life_choices choices = options->choices;
    if (choices.variant != NOT_CHOSEN) choices.variant = variant;
    if (choices.input) choices.input = lab_path_for(choices.input, variant);
    if (choices.activity) choices.activity = lab_path_for(choices.activity, variant);
    return choices;
}

void free_choices(life_choices *choices) {
    free((char *)choices->input);
    free((char *)choices->activity);
}
