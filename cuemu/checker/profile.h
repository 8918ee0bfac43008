/* --profile. Lanes run one after another here, so a warp's instruction is put together afterwards:
 * it is each lane's nth pass through one site since the warp last met. */
#pragma once

#include "regions.h"

namespace cuemu {

void profile_resume(size_t seat);
void profile_access(const Site *site, const Region &region, uintptr_t address, size_t bytes,
                    bool is_write);
void profile_branch(const Site *site, bool taken);
void profile_exit();
void profile_warp(unsigned warp);
void profile_block();
/* Drops the passes of warps that a failed launch left unfinished. */
void profile_abandon();

struct Profile {
    std::string text, json; /* `json` is a list */
};

/* The counts since the last call. */
Profile take_profile();

} // namespace cuemu
