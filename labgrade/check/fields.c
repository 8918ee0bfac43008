#include "fields.h"

#include <stdlib.h>
#include <string.h>

#include "../base.h"

const char *find_field(const char *json, const char *key) {
    const char *label = textf("\"%s\": ", key), *found = json ? strstr(json, label) : NULL;
    return found ? found + strlen(label) : NULL;
}

const char *field_text(const char *value) {
    if (!value || *value != '"') return NULL;
    char *text = textf("%s", value + 1), *to = text;
    for (const char *from = text; *from && *from != '"'; to++) {
        bool is_code = strncmp(from, "\\u00", 4) == 0 && from[4] && from[5],
             is_escape = !is_code && *from == '\\' && from[1];
        if (is_code) *to = (char)strtol((char[]){from[4], from[5], '\0'}, NULL, 16);
        else *to = (char)(is_escape && from[1] == 'n' ? '\n' : from[is_escape]);
        from += is_code ? 6 : 1 + is_escape;
    }
    *to = '\0';
    return printable(text);
}
