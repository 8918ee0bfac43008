#include "solution.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "device.h"
#include "flags.h"
#include "host.h"

bool solution_is_remote(void) { return getenv(SOLUTION_VARIABLE) != NULL; }

static void transfer(void *bytes, size_t count, bool sending) {
    uint64_t channel;
    const char *name = getenv(SOLUTION_VARIABLE);
    if (!name || !parse_whole(name, &channel))
        die(EXIT_BAD_INPUT, "%s must be a file descriptor.", SOLUTION_VARIABLE);
    for (char *at = bytes; count > 0;) {
        ssize_t moved = sending ? send((int)channel, at, count, MSG_NOSIGNAL)
                                : recv((int)channel, at, count, 0);
        if (moved <= 0) die(EXIT_CANNOT, "the solution's process is gone.");
        at += moved;
        count -= (size_t)moved;
    }
}

int solution_run(const solution_call *call) {
    if (!solution_is_remote()) return solution_adapter(call);
    solution_shape shape = call->shape;
    transfer(&shape, sizeof shape, true);
    for (int i = 0; i < SOLUTION_INPUTS; i++) {
        if (!shape.in_bytes[i]) continue;
        void *input = host_alloc(shape.in_bytes[i], 1);
        device_download(input, call->d_in[i], shape.in_bytes[i]);
        transfer(input, shape.in_bytes[i], true);
        free(input);
    }
    void *output = host_alloc(shape.out_bytes, 1);
    transfer(output, shape.out_bytes, false);
    device_upload(call->d_out, output, shape.out_bytes);
    free(output);
    return 0;
}
