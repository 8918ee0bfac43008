#include "encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

typedef struct {
    FILE *in;
    iconv_t converter; /* NULL if the bytes pass as they are */
    char bytes[1 << 14];
    size_t count;
} decoder;

static ssize_t decode(void *cookie, char *to, size_t room) {
    decoder *d = cookie;
    d->count += fread(d->bytes + d->count, 1, sizeof d->bytes - d->count, d->in);
    char *from = d->bytes, *end = to;
    if (!d->converter) {
        size_t taken = d->count < room ? d->count : room;
        end = mempcpy(to, from, taken);
        from += taken;
        d->count -= taken;
    } else if (iconv(d->converter, &from, &d->count, &end, &room) == SIZE_MAX && end == to) {
        errno = EILSEQ;
        return -1;
    }
    memmove(d->bytes, from, d->count);
    return ferror(d->in) ? -1 : end - to;
}

static int release(void *cookie) {
    decoder *d = cookie;
    if (d->converter) iconv_close(d->converter);
    free(d);
    return 0;
}

FILE *utf8_stream(FILE *in) {
    decoder *d = host_alloc(1, sizeof *d);
    d->in = in;
    d->count = fread(d->bytes, 1, 4, in);
    const char *b = d->bytes; /* a byte-order mark, or two letters of ASCII */
    bool little = !memcmp(b, "\xFF\xFE", 2) || (b[0] && !b[1] && b[2] && !b[3] && d->count == 4);
    bool big = !memcmp(b, "\xFE\xFF", 2) || (!b[0] && b[1] && !b[2] && b[3]);
    if (little || big) d->converter = iconv_open("UTF-8", big ? "UTF-16BE" : "UTF-16LE");
    FILE *stream = (intptr_t)d->converter == -1
                       ? NULL
                       : fopencookie(d, "r", (cookie_io_functions_t){decode, NULL, NULL, release});
    if (!stream) die(EXIT_CANNOT, "cannot start reading text: %s.", strerror(errno));
    return stream;
}
