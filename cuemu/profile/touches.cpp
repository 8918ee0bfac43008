#include "touches.h"

#include <algorithm>
#include <deque>

namespace cuemu {
namespace {

constexpr size_t REMEMBERED = 1 << 17, MOST_TOUCHES = 4000, MOST_SCENES = 40;

struct State {
    std::vector<Touch> recent; /* a ring, of the running launch */
    size_t count = 0;
    std::deque<Scene> scenes;
    size_t first_open = 0; /* those of earlier launches are closed */
} &state = *new State;     /* needed until the very end */

bool same(uint3 a, uint3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

void add_if_near(Scene &scene, const Touch &touch) {
    uintptr_t begin = scene.start + scene.first * (ptrdiff_t)scene.element;
    if (touch.address + touch.bytes <= begin ||
        touch.address >= begin + SCENE_CELLS * scene.element ||
        scene.touches.size() >= MOST_TOUCHES)
        return;
    bool is_own_block = same(touch.block, scene.culprit.block);
    bool is_far = std::abs((long)touch.barriers - (long)scene.culprit.barriers) > 1;
    if (is_own_block ? !is_far : scene.spans_blocks) scene.touches.push_back(touch);
}

} // namespace

void touches_begin_launch() {
    state.count = 0;
    state.first_open = state.scenes.size();
}

void note_touch(const Site *site, uintptr_t address, size_t bytes, Use use, unsigned barriers) {
    Touch touch = {address, site, blockIdx, threadIdx, barriers, (unsigned)bytes, use};
    state.recent.resize(REMEMBERED);
    state.recent[state.count++ % REMEMBERED] = touch;
    for (size_t i = state.first_open; i < state.scenes.size(); i++)
        add_if_near(state.scenes[i], touch);
}

const Scene *open_scene(const Finding &finding) {
    const Memory &memory = finding.memory;
    if (!memory.region || state.scenes.size() >= MOST_SCENES) return nullptr;
    ptrdiff_t element = memory.bytes >= 1 && memory.bytes <= WIDEST_ACCESS ? memory.bytes : 4;
    ptrdiff_t faulty = (memory.offset - (memory.offset < 0 ? element - 1 : 0)) / element;
    bool is_inside = memory.offset >= 0 && (size_t)memory.offset < memory.size;
    ptrdiff_t first = faulty - SCENE_CELLS / 2, last = (ptrdiff_t)memory.size / element;
    if (is_inside) first = std::max<ptrdiff_t>(0, std::min(first, last - SCENE_CELLS));
    Scene scene = {memory.name, memory.region->start, memory.size, (size_t)element, first, faulty};

    /* Its own accesses are in the picture even if the ring has lost them. */
    for (const Mention &mention : finding.mentions) {
        if (!mention.in_kernel || mention.site->line == 0) continue;
        Use use = mention.kind == Kind::atomic ? Use::atomic
                  : changes(mention.kind)      ? Use::store
                                               : Use::load;
        scene.culprit = {scene.start + memory.offset,
                         mention.site,
                         mention.block,
                         mention.thread,
                         mention.barriers,
                         (unsigned)element,
                         use};
        scene.touches.push_back(scene.culprit);
        scene.spans_blocks |= !same(mention.block, scene.touches[0].block);
    }
    if (scene.touches.empty()) return nullptr;
    for (size_t i = state.count - std::min(state.count, REMEMBERED); i < state.count; i++)
        add_if_near(scene, state.recent[i % REMEMBERED]);
    return &state.scenes.emplace_back(std::move(scene));
}

void forget_scenes() {
    state.scenes.clear();
    state.first_open = 0;
}

} // namespace cuemu
