/* Whether a problem fits in memory, asked before any work. */
#include "host.h"
#include "lab.h"
#include "libraries.h"
#include "text.h"

bool lab_has_room(const lab_session *lab, double host_bytes, double device_bytes, const char *what,
                  lab_error *error) {
    if (host_bytes > 0) host_bytes += library_reserve_bytes();
    if (lab->verifying) return host_has_room(host_bytes, what, error);
    /* The driver hands out whole pages, and takes some to load a kernel at its first launch. */
    double reserve = lab->emulated ? 0x1p16 : 0x1p26;
    double room = device_free_bytes() > reserve ? device_free_bytes() - reserve : 0;
    if (device_bytes > room)
        return fail(error, EXIT_CANNOT, "%s needs %s of device memory, and %s are free.%s", what,
                    format_bytes(device_bytes).text, format_bytes(room).text,
                    lab_has_checker() ? " That is the checker's limit; use a smaller --size." : "");
    bool one_memory = lab->emulated || lab->device.integrated;
    return host_has_room(host_bytes + (one_memory ? device_bytes : 0), what, error);
}

void lab_require_room(const lab_session *lab, double host_bytes, double device_bytes,
                      const char *what) {
    lab_error error;
    if (!lab_has_room(lab, host_bytes, device_bytes, what, &error)) die_of(&error);
}
