#include "whole_file.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>

#include "text.h"

char *read_whole(const char *path, size_t *size) {
    FILE *in = fopen(path, "rb");
    if (!in) die(EXIT_CANNOT, "cannot read %s: %s.", path, strerror(errno));
    char *bytes, piece[1 << 16];
    FILE *out = text_open(&bytes, size);
    for (size_t got; (got = fread(piece, 1, sizeof piece, in));) fwrite(piece, 1, got, out);
    if (ferror(in)) die(EXIT_CANNOT, "cannot read %s: %s.", path, strerror(errno));
    fclose(in);
    text_close(out);
    return bytes;
}

void write_whole(const char *path, const char *bytes, size_t size) {
    FILE *out = fopen(path, "wb");
    if (!out || fwrite(bytes, 1, size, out) != size || fclose(out) != 0)
        die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) { nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }
