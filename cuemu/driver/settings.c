#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "text.h"
#include "whole_file.h"

cuemu_program_settings settings_for(const cuemu_options *options) {
    cuemu_program_settings settings = {.sanitize = options->sanitize,
                                       .profile = options->profile,
                                       .json = options->json,
                                       .timeout_ms = (long)(1000 * options->timeout),
                                       .estimates = {.estimate = options->estimate,
                                                     .sample = options->sample,
                                                     .page = options->report != NULL}};
    if (options->estimate || options->report) settings.estimates.card = card_read(options->card);
    if (options->report && snprintf(settings.page_path, sizeof settings.page_path, "%s",
                                    options->report) >= (int)sizeof settings.page_path)
        die(EXIT_BAD_INPUT, "the path after --report is too long.");
    return settings;
}

void write_settings(const char *path, const cuemu_program_settings *settings) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    fputs("_Alignas(16) const unsigned char cuemu_settings[] = {", out);
    for (size_t i = 0; i < sizeof *settings; i++)
        fprintf(out, "%d,", ((const unsigned char *)settings)[i]);
    fputs("};\n", out);
    text_close(out);
    write_whole(path, text, size);
    free(text);
}
