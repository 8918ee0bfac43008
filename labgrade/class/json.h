/* Jansson, for a program that has nothing better to do than die when a call fails. Each function
 * takes over the values that it is given. */
#pragma once

#include <jansson.h>

#include "../base.h"

/* json_pack. */
json_t *pack_json(const char *layout, ...);
void set_json(json_t *object, const char *key, json_t *value);
void append_json(json_t *array, json_t *value);

/* Returns the value, which lasts until the program ends. */
json_t *kept_json(json_t *value);

/* NULL if there is no such file. Dies if it is damaged. */
json_t *read_json(const char *path);

json_t *words_json(const word_list *words);

/* To the cent, and null for NaN. */
json_t *points_json(double points);

/* NULL in a lab without variants. */
json_t *variant_json(int variant);

void put_json(FILE *out, json_t *value, size_t flags);

/* The file is in place after outfile_commit. */
void write_json(const char *path, json_t *value);

/* A printable copy, or NULL if the member is no string. */
const char *text_of(const json_t *object, const char *key);

/* The place of that string in `names`, or 0. */
int choice_of(const json_t *object, const char *key, const char *const *names);

/* Of a member that is an array of strings. */
word_list words_of(const json_t *object, const char *key);

static inline bool is_true(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* 0 if the member is no number. */
static inline double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
