/* Lanes run one after another here, so what a warp does is put together afterwards from their
 * traces. As on a card, the lanes that are furthest behind go first, and those that then stand at
 * one instruction run it together. */
#pragma once

#include <vector>

#include "demand.h"

namespace cuemu {

/* One instruction of the program. */
struct Point {
    const void *instruction;
    const Site *site;
    std::vector<const step_line *> costs; /* of a step */
    Habit habit = {};
    uint64_t launch = 0;            /* in which `lines` were looked up */
    std::vector<Line *> lines = {}; /* one for each cost, or else the site's */
};

struct Event {
    uint64_t address; /* of a branch, whether it was taken */
    Point *point;
    const Region *region;
    uint32_t depth; /* of the stack */
    uint8_t bytes;
    Use use;
    bool is_volatile;
};

/* Without a site, the instruction begins a step. */
Point *point_at(const void *instruction, const Site *site);

class WarpTrace {
public:
    void add(unsigned lane, const Event &event) { lanes[lane].push_back(event); }
    size_t length(unsigned lane) const { return lanes[lane].size(); }

    /* Calls `visit` with the first lane's event and the request, for each instruction in turn, and
     * empties the trace. Returns the number of events. */
    template <class Visit> size_t replay(Visit visit) {
        size_t events = rewind();
        Request request;
        while (const Event *event = next_request(request)) visit(*event, request);
        for (std::vector<Event> &lane : lanes) lane.clear();
        return events;
    }

    unsigned waiting = 0, exited = 0; /* lanes */

private:
    size_t rewind();
    const Event *next_request(Request &request);

    std::vector<Event> lanes[LANES];
    const Event *heads[LANES];
    uint32_t unfinished = 0;
};

} // namespace cuemu
