/* The rewriter as a filter: preprocessed CUDA in, C++ out. */
#include <stdlib.h>

#include "rewrite.h"

int main(void) {
    char *source = NULL, message[1024] = "cuemu-rewrite: cannot read the source";
    size_t capacity = 0;
    bool ok = getdelim(&source, &capacity, '\0', stdin) >= 0 &&
              rewrite_cuda(source, stdout, message, sizeof message);
    free(source);
    if (!ok) {
        fprintf(stderr, "%s\n", message);
        return 2;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("cuemu-rewrite: cannot write");
        return 3;
    }
    return 0;
}
