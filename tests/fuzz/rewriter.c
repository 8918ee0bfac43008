/* Any text as preprocessed CUDA. What is accepted must keep its count of lines. */
#include "../../cuemu/rewrite/rewrite.h"
#include "fuzz.h"

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

void try_input(char *text, size_t size) {
    for (int checked = 0; checked < 2; checked++) {
        char *rewritten;
        rewrite_result result = {0};
        FILE *out = text_open(&rewritten, &size);
        bool is_accepted = rewrite_cuda(text, checked, out, &result);
        text_close(out);
        REQUIRE(is_accepted ? count_lines(rewritten) == count_lines(text) : result.message[0]);
        free(rewritten);
    }
}
