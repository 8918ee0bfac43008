/* The text formats of patterns, for read.c. */
#pragma once

#include "pattern.h"

/* How this lab's own comments begin. */
#define VARIANT_COMMENT "#C lab6_life variant "
#define RULE_COMMENT "!lab6_life rule "
#define GROUND_COMMENT "#C lab6_life ground "

typedef enum {
    TEXT_ARRAY,
    TEXT_DIGITS,
    TEXT_RLE,
    TEXT_DRAWING,
    TEXT_LIFE_105,
    TEXT_LIFE_106,
    TEXT_FOREIGN
} text_format_kind;

/* `text` has only \n for line ends. */
text_format_kind recognise_text(const char *text, const char *path);

/* Cuts `text` into lines as it goes. */
bool parse_text(char *text, text_format_kind kind, life_pattern *pattern, lab_error *error);
