/* Pattern files: RLE, plaintext, Life 1.05 and 1.06, and arrays that hold a whole field. */
#pragma once

#include "../field.h"
#include "../rule/variants.h"

typedef struct {
    int64_t x, y;
    int length, state;
} cell_run;

/* The cells that are not empty. Runs take memory as the file does, whatever size it claims. */
typedef struct {
    cell_run *runs;
    size_t count, capacity;
    int64_t left, top, right, bottom; /* the box around them; right and bottom are outside it */
    int highest_state;
    long highest_line;
} cell_runs;

typedef struct {
    const char *path;
    lab_array array; /* the whole field, if it has data; the rest is then unused */
    cell_runs cells, ground;
    bool has_ground;
    int64_t width, height; /* of the frame that the file draws around its cells, or 0 */
    char *rule;
    long rule_line;

    /* From the comment that this lab writes for a variant with no rule string of its own. */
    int variant;
    char *params;
    long variant_line;
} life_pattern;

/* The contents decide the format. The array of an `answer` is read as float, so that any wrong
 * value is let in to be found wrong. `size` is what an array is expected to have, or all 0. */
bool pattern_read(const char *path, bool answer, life_size size, life_pattern *pattern,
                  lab_error *error);
void pattern_free(life_pattern *pattern);

/* Puts the file and the line before the error's message. Always false. */
bool pattern_blame(const life_pattern *pattern, long line, lab_error *error);

/* The size of the field that an array holds. */
bool pattern_whole_size(const life_pattern *pattern, bool solid, life_size *size, lab_error *error);

/* Centres the pattern on empty `cells`, and its map on `ground` if that is not NULL. */
bool pattern_place(const life_pattern *pattern, life_size size, int states, uint8_t *cells,
                   uint8_t *ground, lab_error *error);

/* False if the format that `path` names cannot hold this rule's fields. */
bool pattern_can_hold(const char *path, const life_rule *rule, lab_error *error);

/* RLE, plaintext, a picture or an array, by the extension. Write errors stay on the stream. */
void pattern_write(FILE *out, const char *path, int variant, const life_rule *rule, bool torus,
                   const life_field *field);
