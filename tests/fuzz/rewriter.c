/* Any text as preprocessed CUDA. What is accepted must keep its count of lines. */
#include "../../cuemu/rewrite/merge.h"
#include "../../cuemu/rewrite/rewrite.h"
#include "../../cuemu/rewrite/rules.h"
#include "fuzz.h"

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

/* The text's second half stands for what the device's pass makes of it. */
static void try_earlier_passes(const char *text, size_t size) {
    char *written;
    name_table names = declared_names(text);
    const char *half = text + strnlen(text, size / 2);
    FILE *out = text_open(&written, &size);
    merge_passes(text, half, out);
    apply_rules(text, &names, (dialect){0}, out, out);
    text_close(out);
    free(written);
    free_names(&names);
}

void try_input(char *text, size_t size) {
    try_earlier_passes(text, size);
    for (int checked = 0; checked < 2; checked++) {
        char *rewritten, *errors;
        size_t errors_size;
        rewrite_result result;
        FILE *out = text_open(&rewritten, &size), *messages = text_open(&errors, &errors_size);
        bool is_accepted = rewrite_cuda(text, checked, out, messages, &result);
        text_close(out);
        text_close(messages);
        REQUIRE(is_accepted ? count_lines(rewritten) == count_lines(text) : errors[0]);
        free(rewritten);
        free(errors);
    }
}
