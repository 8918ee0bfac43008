#include "fuzz.h"

#include <setjmp.h>
#include <unistd.h>

#include "host.h"

static jmp_buf refused;
static bool may_refuse;

/* The linker sends every call of die() here. */
void __wrap_die(int status, const char *format, ...) {
    (void)format;
    REQUIRE(may_refuse && (status == EXIT_BAD_INPUT || status == EXIT_CANNOT));
    longjmp(refused, 1);
}

/* A sparse file may rightly ask for all the memory there is, so this machine has little. */
bool __wrap_host_has_room(double bytes, const char *what, lab_error *error) {
    return bytes < 0x1p24 || fail(error, EXIT_CANNOT, "%s needs too much memory.", what);
}

void expect_no_refusal(void) { may_refuse = false; }

const char *as_file(const char *name, const char *bytes, size_t size) {
    unlink(name); /* some file systems wait for the disk when a file is cut short */
    FILE *out = fopen(name, "wb");
    REQUIRE(out && fwrite(bytes, 1, size, out) == size && fclose(out) == 0);
    return name;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = host_alloc(size + 1, 1);
    memcpy(text, bytes, size);
    may_refuse = true;
    if (!setjmp(refused)) try_input(text, size);
    free(text);
    return 0;
}
