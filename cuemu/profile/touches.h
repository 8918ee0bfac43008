/* Who touched the memory around a fault, just before it and just after. */
#pragma once

#include <vector>

#include "../checker/findings.h"
#include "request.h"

namespace cuemu {

struct Touch {
    uintptr_t address;
    const Site *site;
    uint3 block, thread;
    unsigned barriers; /* that its block had passed */
    unsigned bytes;
    Use use;
};

constexpr int SCENE_CELLS = 16;

/* A stretch of SCENE_CELLS elements of an array, with the faulty one in it. */
struct Scene {
    std::string array;
    uintptr_t start;
    size_t array_bytes, element;
    ptrdiff_t first, faulty; /* elements, which may lie outside the array */
    bool spans_blocks = false;
    Touch culprit = {};
    std::vector<Touch> touches = {};
};

void touches_begin_launch();
void note_touch(const Site *site, uintptr_t address, size_t bytes, Use use, unsigned barriers);

/* For a finding that has just been made. Null if it is about no array. The scene grows until the
 * launch ends. */
const Scene *open_scene(const Finding &finding);
void forget_scenes();

} // namespace cuemu
