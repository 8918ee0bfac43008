/* From an instruction to the line of the user's source that it belongs to. */
#pragma once

#include <cstdint>
#include <string>

namespace cuemu {

struct Site {
    std::string file; /* empty if unknown */
    int line = 0;
    bool is_users = false;    /* not in a system header, nor the emulator's */
    bool is_librarys = false; /* in Thrust or CUB, which do the device's work on the host's stack */
    bool is_a_peek = false;   /* a read that only prepares an atomicCAS, atomicMax or atomicMin */
    bool is_unheeded = false; /* an atomic whose result is not used */
    bool always_repeats = true; /* so far, it has read only what its line had just read */
    unsigned number = 0;        /* 0 until number_of gives it one */

    std::string text() const {
        return file.empty() ? "an unknown line" : file + ":" + std::to_string(line);
    }
};

constexpr unsigned SITE_BITS = 15;

/* For a return address. */
Site *site_at(const void *instruction);

/* Another line of the same file. */
const Site *site_on_line(const Site &site, int line);

/* The innermost call on this stack that the user's code made. All code keeps frame pointers. */
Site *users_site(const void *frame = __builtin_frame_address(0));
/* Its return address, or null. */
const void *users_instruction(const void *frame = __builtin_frame_address(0));

bool is_in_library(const void *frame);

/* A number that fits SITE_BITS, and back. */
unsigned number_of(Site *site);
Site *numbered_site(unsigned number);

} // namespace cuemu
