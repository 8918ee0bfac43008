#include "flags.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "text.h"

enum { FIRST_CODE = 256, HELP_COLUMN = 26, HELP_WIDTH = 96 };

static struct option *list_options(const flag_spec *const *tables) {
    size_t count = 0;
    for (const flag_spec *const *table = tables; *table; table++)
        for (const flag_spec *flag = *table; flag->name; flag++) count++;
    struct option *options = host_alloc(count + 1, sizeof *options);
    int i = 0;
    for (const flag_spec *const *table = tables; *table; table++)
        for (const flag_spec *flag = *table; flag->name; flag++, i++)
            options[i] = (struct option){flag->name, flag->value ? required_argument : no_argument,
                                         NULL, FIRST_CODE + i};
    return options;
}

static size_t shared_start(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length]) length++;
    return length;
}

static _Noreturn void refuse_unknown(const char *word, const struct option *options) {
    const char *bare = word + strspn(word, "-"), *nearest = NULL;
    size_t best = 2;
    for (; options->name; options++) {
        size_t length = shared_start(bare, options->name);
        if (length > best) best = length, nearest = options->name;
    }
    if (nearest)
        die(EXIT_BAD_INPUT, "unknown flag '%s'. Did you mean --%s?", format_excerpt(word).text,
            nearest);
    die(EXIT_BAD_INPUT, "unknown flag '%s'. See --help.", format_excerpt(word).text);
}

lab_flags flags_parse(const flag_spec *const *tables, int argc, char **argv) {
    struct option *options = list_options(tables);
    lab_flags flags = {0, host_alloc((size_t)argc, sizeof *flags.given)};
    optind = 0;
    for (;;) {
        const char *word = argv[optind ? optind : 1];
        int code = getopt_long(argc, argv, "+:h", options, NULL);
        if (code == -1) break;
        if (code == 'h' && strcmp(word, "-h") == 0) {
            flags.given[flags.count].name = "help";
            flags.given[flags.count++].value = "";
            continue;
        }
        int known = code >= FIRST_CODE ? code : optopt;
        if (known < FIRST_CODE || code == 'h') refuse_unknown(word, options);
        const char *name = options[known - FIRST_CODE].name;
        /* An abbreviation in a script would break when a later flag shares its start. */
        if (strcspn(word + 2, "=") != strlen(name)) refuse_unknown(word, options);
        if (code == '?') die(EXIT_BAD_INPUT, "--%s takes no value.", name);
        bool took_next_flag = optarg && !strchr(word, '=') && strncmp(optarg, "--", 2) == 0 &&
                              islower((unsigned char)optarg[2]);
        if (code == ':' || took_next_flag || (optarg && !*optarg))
            die(EXIT_BAD_INPUT, "--%s needs a value.", name);
        flags.given[flags.count].name = name;
        flags.given[flags.count++].value = optarg ? optarg : "";
    }
    if (optind < argc)
        die(EXIT_BAD_INPUT, "'%s' belongs to no flag. Quote a value that has spaces; see --help.",
            format_excerpt(argv[optind]).text);
    free(options);
    return flags;
}

void flags_free(lab_flags *flags) { free(flags->given); }

void flags_print_help(FILE *out, const flag_spec *table) {
    for (const flag_spec *flag = table; flag->name; flag++) {
        int column = fprintf(out, "  --%s %s", flag->name, flag->value ? flag->value : "");
        if (column >= HELP_COLUMN) fputc('\n', out), column = 0;
        for (const char *word = flag->help; *word; word += strspn(word, " ")) {
            int length = (int)strcspn(word, " ");
            if (column + 1 + length > HELP_WIDTH) fputc('\n', out), column = 0;
            column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN + 1 - column : 1,
                              "", length, word);
            word += length;
        }
        fputc('\n', out);
    }
}

const char *flag_text(const lab_flags *flags, const char *name) {
    for (int i = flags->count - 1; i >= 0; i--)
        if (strcmp(flags->given[i].name, name) == 0) return flags->given[i].value;
    return NULL;
}

const char *flag_nth(const lab_flags *flags, const char *name, int n) {
    for (int i = 0; i < flags->count; i++)
        if (strcmp(flags->given[i].name, name) == 0 && n-- == 0) return flags->given[i].value;
    return NULL;
}

const char *parse_whole(const char *text, uint64_t *value) {
    bool is_power = strncmp(text, "2^", 2) == 0;
    if (is_power) text += 2;
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (errno != 0 || (is_power && number > 63)) return NULL;
    *value = is_power ? UINT64_C(1) << number : number;
    return end;
}

uint64_t flag_whole(const lab_flags *flags, const char *name, uint64_t otherwise, uint64_t least,
                    uint64_t most) {
    const char *text = flag_text(flags, name);
    if (!text) return otherwise;
    uint64_t value = 0;
    const char *end = parse_whole(text, &value);
    if (!end || *end || value < least || value > most)
        die(EXIT_BAD_INPUT, "--%s must be a whole number from %" PRIu64 " to %s, not '%s'.", name,
            least, most == UINT64_MAX ? "2^64 - 1" : format_short("%" PRIu64, most).text,
            format_excerpt(text).text);
    return value;
}

double flag_positive(const lab_flags *flags, const char *name, double otherwise) {
    const char *text = flag_text(flags, name);
    if (!text) return otherwise;
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value) || value <= 0)
        die(EXIT_BAD_INPUT, "--%s must be a number above 0, not '%s'.", name,
            format_excerpt(text).text);
    return value;
}

lab_range flag_range(const lab_flags *flags, const char *name, lab_range otherwise) {
    const char *text = flag_text(flags, name);
    if (!text) return otherwise;
    char *colon, *end = NULL;
    lab_range range = {strtod(text, &colon), 0};
    if (colon > text && *colon == ':') range.high = strtod(colon + 1, &end);
    if (!end || end == colon + 1 || *end)
        die(EXIT_BAD_INPUT, "--%s must be two numbers a:b, such as -5:5, not '%s'.", name,
            format_excerpt(text).text);
    if (!(fabs(range.low) <= FLT_MAX && fabs(range.high) <= FLT_MAX))
        die(EXIT_BAD_INPUT, "--%s %s: both ends must be finite in float32, which ends at %.3g.",
            name, format_excerpt(text).text, FLT_MAX);
    if (range.low > range.high)
        die(EXIT_BAD_INPUT, "--%s %s runs backwards: a is above b. Use %g:%g.", name,
            format_excerpt(text).text, range.high, range.low);
    return range;
}

int flag_choice(const lab_flags *flags, const char *name, const char *const *choices,
                int otherwise) {
    const char *text = flag_text(flags, name);
    if (!text) return otherwise;
    short_text list = {{0}};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) return i;
        const char *joint = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        list = format_short("%s%s%s", list.text, joint, choices[i]);
    }
    die(EXIT_BAD_INPUT, "--%s must be %s, not '%s'.", name, list.text, format_excerpt(text).text);
}

void flags_exclude(const lab_flags *flags, const char *name, const char *others) {
    if (!flag_text(flags, name)) return;
    for (; *others; others += strspn(others, " ")) {
        int length = (int)strcspn(others, " ");
        short_text other = format_short("%.*s", length, others);
        if (flag_text(flags, other.text))
            die(EXIT_BAD_INPUT, "--%s and --%s cannot be used together.", name, other.text);
        others += length;
    }
}
