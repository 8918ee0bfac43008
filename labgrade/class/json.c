#include "json.h"

#include <math.h>
#include <string.h>

#include "../labs.h"
#include "outfile.h"

static void require(bool has_worked) {
    if (!has_worked) die(EXIT_CANNOT, "cannot write JSON: memory is full, or a path is not UTF-8.");
}

json_t *pack_json(const char *layout, ...) {
    va_list values;
    va_start(values, layout);
    json_t *packed = json_vpack_ex(NULL, 0, layout, values);
    va_end(values);
    require(packed);
    return packed;
}

void set_json(json_t *object, const char *key, json_t *value) {
    require(json_object_set_new(object, key, value) == 0);
}
void append_json(json_t *array, json_t *value) {
    require(json_array_append_new(array, value) == 0);
}

json_t *kept_json(json_t *value) {
    static json_t *all;
    if (!all) all = pack_json("[]");
    append_json(all, value);
    return value;
}

json_t *read_json(const char *path) {
    if (!exists(path)) return NULL;
    json_error_t error;
    json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!root) die(EXIT_BAD_INPUT, "%s:%d: %s.", path, error.line, printable(error.text));
    return kept_json(root);
}

json_t *words_json(const word_list *words) {
    json_t *array = pack_json("[]");
    for (size_t i = 0; i < words->count; i++) append_json(array, json_string(words->words[i]));
    return array;
}

json_t *points_json(double points) {
    double cents = round(100 * points);
    if (isnan(points)) return json_null();
    return fmod(cents, 100) ? json_real(cents / 100) : json_integer((json_int_t)(cents / 100));
}

json_t *variant_json(int variant) { return variant == NO_VARIANT ? NULL : pack_json("i", variant); }

/* A failed write stays on the stream, where outfile_close names its cause. */
void put_json(FILE *out, json_t *value, size_t flags) {
    require(json_dumpf(value, out, flags | JSON_REAL_PRECISION(15)) == 0 || ferror(out));
    json_decref(value);
}

void write_json(const char *path, json_t *value) {
    FILE *out = outfile_open(path);
    put_json(out, value, JSON_INDENT(1));
    fputc('\n', out);
    outfile_close(out);
}

const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? printable(text) : NULL;
}

int choice_of(const json_t *object, const char *key, const char *const *names) {
    const char *text = json_string_value(json_object_get(object, key));
    for (int i = 0; text && names[i]; i++)
        if (strcmp(text, names[i]) == 0) return i;
    return 0;
}

word_list words_of(const json_t *object, const char *key) {
    word_list words = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *word = json_string_value(json_array_get(array, i));
        if (word) words_add(&words, printable(word));
    }
    return words;
}
