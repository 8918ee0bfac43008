#include "card.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "encoding.h"
#include "text.h"

#define CARD_ROW(key) {#key, offsetof(card_description, key)},
static const struct {
    const char *key;
    size_t offset;
} numbers[] = {CARD_NUMBERS(CARD_ROW)};
enum { NUMBERS = sizeof numbers / sizeof *numbers };

static double *number_in(card_description *card, int index) {
    return (double *)((char *)card + numbers[index].offset);
}

static FILE *open_card(const char *name) {
    FILE *in = NULL;
    char *self = realpath("/proc/self/exe", NULL);
    if (self && !strpbrk(name, "/.")) {
        char *path = text_format("%s/../libexec/cuemu/cards/%s.txt", dirname(self), name);
        in = fopen(path, "r");
        free(path);
    }
    free(self);
    if (!in && !(in = fopen(name, "r")))
        die(EXIT_BAD_INPUT,
            "--card takes h100, t4, rtx3060 or a file, and '%s' cannot be read: %s.",
            format_excerpt(name).text, strerror(errno));
    return in;
}

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end && strchr(" \t\r\n", text[end - 1]);) text[--end] = 0;
    return text;
}

/* Returns what is wrong, or NULL. */
static const char *set_value(card_description *card, const char *key, const char *value) {
    char *text = strcmp(key, "name") == 0     ? card->name
                 : strcmp(key, "source") == 0 ? card->source
                                              : NULL;
    if (text) {
        snprintf(text, sizeof card->name, "%s", value);
        return NULL;
    }
    for (int i = 0; i < NUMBERS; i++) {
        if (strcmp(key, numbers[i].key) != 0) continue;
        char *end;
        double number = strtod(value, &end);
        if (*end || !(number >= 1e-3 && number <= 1e6))
            return "needs a number from 0.001 to 1000000, with a point and no unit";
        if (*number_in(card, i) != 0) return "is given twice";
        *number_in(card, i) = number;
        return NULL;
    }
    return "is not a key of a card";
}

card_description card_read(const char *name) {
    name = name ? name : "h100";
    FILE *file = open_card(name), *in = utf8_stream(file);
    card_description card = {.name = "an unnamed card", .source = "of unknown source"};
    char line[256];
    for (int number = 1; fgets(line, sizeof line, in); number++) {
        if (!strchr(line, '\n') && !feof(in))
            die(EXIT_BAD_INPUT, "%s:%d: this is too long for a line of text.", name, number);
        line[strcspn(line, "#")] = 0;
        char *value = trimmed(line + (strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
        if (!*value) continue;
        const char *key = trimmed(strsep(&value, "="));
        const char *fault = value ? set_value(&card, key, trimmed(value)) : "is not KEY = VALUE";
        if (fault)
            die(EXIT_BAD_INPUT, "%s:%d: '%s' %s.", name, number, format_excerpt(key).text, fault);
    }
    if (ferror(in) || ferror(file))
        die(EXIT_BAD_INPUT, "cannot read %s: %s.", name, strerror(errno));
    fclose(in);
    fclose(file);
    for (int i = 0; i < NUMBERS; i++)
        if (*number_in(&card, i) == 0) die(EXIT_BAD_INPUT, "%s gives no %s.", name, numbers[i].key);
    return card;
}
