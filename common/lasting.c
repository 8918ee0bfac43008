#include "lasting.h"

#include <stdarg.h>
#include <stdio.h>

#include "host.h"

void *lasting(void *memory) {
    static void **kept;
    static size_t count, room;
    if (count == room) kept = host_resize(kept, room = 2 * room + 256, sizeof *kept);
    return kept[count++] = memory;
}

char *textf(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) die(EXIT_CANNOT, "out of memory.");
    return lasting(text);
}
