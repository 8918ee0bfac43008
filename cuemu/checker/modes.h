/* What the checker was asked to do. */
#pragma once

namespace cuemu {

struct Modes {
    bool sanitize, profile; /* `profile` also stands for estimates and pictures */
};
inline Modes modes;

} // namespace cuemu
