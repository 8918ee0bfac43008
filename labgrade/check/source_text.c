#include "source_text.h"

#include <string.h>

const char *without_comments(const char *text) {
    char *code = textf("%s", text);
    for (char *at = code, *end; *at; at = end) {
        bool is_line = strncmp(at, "//", 2) == 0, is_block = strncmp(at, "/*", 2) == 0;
        end = at + 1;
        if (is_line) end = at + strcspn(at, "\n");
        if (is_block && strstr(at + 2, "*/")) end = strstr(at + 2, "*/") + 2;
        if (is_line || is_block) memset(at, ' ', (size_t)(end - at));
        if (*at != '"') continue;
        while (*end && !strchr("\"\n", *end)) end += 1 + (*end == '\\' && end[1]);
        end += *end != '\0';
    }
    return code;
}
