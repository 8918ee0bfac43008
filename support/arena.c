#include "arena.h"

#include "host.h"
#include "text.h"

void *arena_keep(void *memory) {
    static void **kept;
    static size_t count, room;
    if (count == room) kept = host_resize(kept, room = 2 * room + 256, sizeof *kept);
    return kept[count++] = memory;
}

char *textf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return arena_keep(text);
}
