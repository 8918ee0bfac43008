/* The linker takes this from the archive only if the student's file has no solve of its own. */
#include "error.h"

void solve(void) {
    die(EXIT_BAD_INPUT, "the file has no function that begins `extern \"C\" void solve`, as the "
                        "starter's does.");
}
