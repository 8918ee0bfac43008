#include "order.h"

#include <algorithm>
#include <deque>
#include <queue>
#include <unordered_set>

namespace cuemu {

Order order;

namespace {

/* A fence, or the union of two parents. Vector clocks would grow with the square of the blocks. */
struct Node {
    uint32_t time;
    Knowledge parents[2];
    int thread = -1; /* that fenced, or -1 in a union */
    bool whole_device = false;
    uint32_t last_barrier = 0, lanes = 0; /* `lanes` is 1 + an index into `synced`, or 0 */
    size_t block = 0;
};

/* A walk back from what one thread knows, latest first. It goes only as far as questions need. */
struct Walk {
    Knowledge roots[2] = {};
    std::priority_queue<std::pair<uint32_t, Knowledge>> frontier;
    std::unordered_set<Knowledge> met;
    std::unordered_multimap<size_t, Knowledge> fences_by_block;
};

struct History {
    std::vector<std::pair<uint32_t, size_t>> turns; /* when each block got the worker */
    std::vector<uint32_t> barriers;
    std::vector<Node> nodes;
    std::vector<std::array<uint32_t, 32>> synced;
    std::unordered_map<uint64_t, Knowledge> flags;
    Walk walk;
};

History *history; /* of the running launch */

BlockOrder &block_on(size_t seat) {
    static auto *seats = new std::deque<BlockOrder>;
    if (seat >= seats->size()) seats->resize(seat + 1);
    return (*seats)[seat];
}

uint32_t tick() {
    if (order.clock == UINT32_MAX)
        give_up("the checker cannot follow over 2^31 blocks and barriers in a launch. Use a "
                "smaller size.");
    return ++order.clock;
}

Knowledge add(const Node &node) {
    history->nodes.push_back(node);
    return (Knowledge)history->nodes.size() - 1;
}

Knowledge join(Knowledge a, Knowledge b) {
    auto includes = [](Knowledge whole, Knowledge part) {
        const Knowledge *parents = history->nodes[whole].parents;
        return !part || whole == part || parents[0] == part || parents[1] == part;
    };
    if (includes(a, b)) return a;
    if (includes(b, a)) return b;
    return add({std::max(history->nodes[a].time, history->nodes[b].time), {a, b}});
}

/* Every block has its shared memory at the same addresses. */
uint64_t flag_key(const Region &region, size_t offset) {
    return (region.start + offset) / 4 ^
           (region.is_shared() ? (uint64_t)(order.block->number + 1) << 46 : 0);
}

bool covers(const Node &fence, Access access) {
    if (!fence.whole_device && fence.block != order.block->number) return false;
    if (access.time < fence.last_barrier ||
        ((int)access.thread() == fence.thread && access.time < fence.time))
        return true;
    return fence.lanes && (int)access.thread() / 32 == fence.thread / 32 &&
           access.time < history->synced[fence.lanes - 1][access.thread() % 32];
}

} // namespace

void order_launch(const Launch &launch) {
    if (order.clock > UINT32_MAX / 2) {
        forget_accesses();
        order.clock = 0;
        for (size_t seat = 0; block_on(seat).began; seat++) block_on(seat) = {};
    }
    order.launch_began = tick();
    order.grid = launch.grid, order.block_shape = launch.block;
    order.launch_syncs_warps = false;
    renew(global_epoch, order.launch_began);
    delete history;
    history = new History;
    add({0, {0, 0}});
}

void order_copy() { tick(); }

void order_block(size_t seat, size_t number) {
    BlockOrder &block = block_on(seat);
    if (block.threads_know_more) std::fill_n(block.threads, MAX_THREADS, ThreadOrder{});
    if (!block.flags_read.empty()) block.flags_read.clear();
    block.seat = seat;
    block.number = number;
    block.began = tick();
    block.last_barrier = block.last_ticket = block.known = block.released = 0;
    block.threads_know_more = false;
}

void order_resume(size_t seat) {
    order.block = &block_on(seat);
    order.block->resumed = tick();
    history->turns.emplace_back(order.clock, order.block->number);
    renew(shared_epoch, std::max(order.block->began, order.block->last_barrier));
}

size_t block_at(uint32_t time) {
    return std::prev(std::upper_bound(history->turns.begin(), history->turns.end(),
                                      std::pair(time, SIZE_MAX)))
        ->second;
}

unsigned barriers_before(uint32_t time) {
    size_t block = block_at(time);
    return (unsigned)std::count_if(
        history->barriers.begin(), history->barriers.end(),
        [&](uint32_t opened) { return opened <= time && block_at(opened) == block; });
}

void order_barrier() {
    BlockOrder &block = *order.block;
    block.last_barrier = tick();
    renew(shared_epoch, block.last_barrier);
    history->barriers.push_back(block.last_barrier);
    for (unsigned t = 0; block.threads_know_more && t < MAX_THREADS; t++) {
        block.known = join(block.known, block.threads[t].known);
        block.released = join(block.released, block.threads[t].released);
        block.threads[t] = {};
    }
    block.threads_know_more = false;
}

void order_warp(unsigned warp, unsigned members) {
    BlockOrder &block = *order.block;
    uint32_t now = tick();
    order.launch_syncs_warps = true;
    renew(shared_epoch, shared_epoch.since);
    std::array<uint32_t, 32> synced = {};
    ThreadOrder all = {};
    for (unsigned rest = members; rest; rest &= rest - 1) {
        unsigned lane = __builtin_ctz(rest), thread = 32 * warp + lane;
        for (int other = 0; other < 32 && ~members; other++)
            synced[other] = std::max(synced[other], block.synced[thread][other]);
        synced[lane] = now;
        all = {join(all.known, block.threads[thread].known),
               join(all.released, block.threads[thread].released)};
    }
    for (unsigned rest = members; rest; rest &= rest - 1) {
        block.synced[32 * warp + __builtin_ctz(rest)] = synced;
        block.threads[32 * warp + __builtin_ctz(rest)] = all;
    }
}

void order_fence(bool whole_device) {
    BlockOrder &block = *order.block;
    ThreadOrder &own = block.threads[place.thread];
    if (order.launch_syncs_warps) history->synced.push_back(block.synced[place.thread]);
    own.released = add({tick(),
                        {join(own.known, block.known), own.released},
                        (int)place.thread,
                        whole_device,
                        block.last_barrier,
                        order.launch_syncs_warps ? (uint32_t)history->synced.size() : 0,
                        block.number});
    block.threads_know_more = true;
}

bool has_fenced() { return order.block->released || order.block->threads[place.thread].released; }

bool is_flag(const Region &region, size_t offset) {
    return history->flags.count(flag_key(region, offset)) != 0;
}

bool has_taken_over(const Region &region, size_t offset, Access earlier) {
    auto read = order.block->flags_read.find(flag_key(region, offset));
    return read != order.block->flags_read.end() && read->second >= earlier.time &&
           read->second < order.clock;
}

void order_acquire(const Region &region, size_t offset) {
    if (history->flags.empty()) return;
    auto flag = history->flags.find(flag_key(region, offset));
    if (flag == history->flags.end()) return;
    order.block->flags_read[flag->first] = order.clock;
    Knowledge &known = order.block->threads[place.thread].known;
    known = join(known, flag->second);
    order.block->threads_know_more = true;
}

void order_release(const Region &region, size_t offset) {
    if (!has_fenced()) return;
    Knowledge &flag = history->flags[flag_key(region, offset)];
    flag = join(join(flag, order.block->released), order.block->threads[place.thread].released);
}

bool is_known(Access earlier) {
    Walk &walk = history->walk;
    auto meet = [&](Knowledge node) {
        if (node && walk.met.insert(node).second)
            walk.frontier.emplace(history->nodes[node].time, node);
    };
    Knowledge roots[] = {order.block->known, order.block->threads[place.thread].known};
    if (roots[0] != walk.roots[0] || roots[1] != walk.roots[1]) {
        walk = {{roots[0], roots[1]}, {}, {}, {}};
        for (Knowledge root : roots) meet(root);
    }
    size_t block = block_at(earlier.time);
    for (auto [fence, end] = walk.fences_by_block.equal_range(block); fence != end; ++fence)
        if (covers(history->nodes[fence->second], earlier)) return true;
    /* A fence that came before the access cannot vouch for it. */
    while (!walk.frontier.empty() && walk.frontier.top().first > earlier.time) {
        Knowledge next = walk.frontier.top().second;
        walk.frontier.pop();
        const Node &node = history->nodes[next];
        for (Knowledge parent : node.parents) meet(parent);
        if (node.thread < 0) continue;
        walk.fences_by_block.emplace(node.block, next);
        if (node.block == block && covers(node, earlier)) return true;
    }
    return false;
}

} // namespace cuemu
