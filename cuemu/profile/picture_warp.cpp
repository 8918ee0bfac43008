/* One instruction of one warp: its lanes against sectors, against banks, and at a branch. */
#include <algorithm>
#include <set>

#include "../runtime/format.h"
#include "html.h"
#include "pictures.h"

namespace cuemu {
namespace {

constexpr double LEFT = 80, LANE = (Drawing::WIDTH - LEFT) / LANES, ROW = 20;

double middle_of(unsigned lane) { return LEFT + (lane + 0.5) * LANE; }

void draw_lanes(Drawing &d, double y, const char *label, uint32_t lanes, const char *style) {
    d.text(LEFT - 8, y + 14, label, "end");
    for (unsigned lane = 0; lane < LANES; lane++) {
        bool is_in = lanes >> lane & 1;
        d.box(LEFT + lane * LANE, y, LANE, ROW, is_in ? style : "idle");
        if (is_in) d.text(middle_of(lane), y + 14, std::to_string(lane), "mid small");
    }
}

template <class Visit> void each_word(const Request &request, Visit visit) {
    for (unsigned lane = 0; lane < LANES; lane++)
        for (uint64_t word = request.address[lane] / 4;
             request.lanes >> lane & 1 && word * 4 < request.address[lane] + request.bytes; word++)
            visit(lane, word);
}

const char *verb_of(const Request &request) {
    return request.is_atomic() ? "updates" : request.use == Use::load ? "reads" : "writes";
}

std::string array_of(const Tally &tally) {
    return tally.array.empty() ? "an array" : "'" + tally.array + "'";
}

} // namespace

std::string sector_picture(const Tally &tally) {
    const Request &request = tally.worst;
    std::set<uint64_t> words;
    std::map<uint64_t, double> place_of; /* each sector, in sectors from the left */
    each_word(request, [&](unsigned, uint64_t word) {
        words.insert(word);
        place_of[word / 8];
    });
    double places = 0;
    for (auto at = place_of.begin(); at != place_of.end(); at++) {
        if (at != place_of.begin() && std::prev(at)->first + 1 != at->first) places += 0.3;
        at->second = places++;
    }
    double width = (Drawing::WIDTH - LEFT - 1) / std::max(places, 4.0), top = 90;

    Drawing d;
    draw_lanes(d, 2, "lanes", request.lanes, request.use == Use::load ? "read" : "write");
    d.text(LEFT - 8, top + 17, "sectors", "end");
    for (const auto &[sector, place] : place_of) {
        double x = LEFT + place * width;
        for (unsigned word = 0; word < 8; word++)
            d.box(x + word * width / 8, top, width / 8, 26,
                  words.count(sector * 8 + word) ? "used bar" : "waste bar");
        d.box(x, top, width, 26, "frame",
              formatted("from byte %ld", (long)(sector * SECTOR - tally.array_start)));
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (!(request.lanes >> lane & 1)) continue;
        uint64_t address = request.address[lane];
        double within = (double)(address % SECTOR) + request.bytes / 2.0;
        d.line(middle_of(lane), 2 + ROW,
               LEFT + (place_of[address / SECTOR] + within / SECTOR) * width, top, "wire");
    }
    d.text(LEFT, top + 42, formatted("byte %ld", (long)(*words.begin() * 4 - tally.array_start)),
           "soft small");
    d.text(LEFT + places * width, top + 42,
           formatted("byte %ld", (long)(*words.rbegin() * 4 + 3 - tally.array_start)),
           "soft small end");
    return d.figure(
        top + 50,
        formatted("A warp %s %s. Its lanes use %zu bytes (dark), and the card moves "
                  "%zu whole sector%s of 32 bytes, %zu in all.",
                  verb_of(request), array_of(tally).c_str(), 4 * words.size(), place_of.size(),
                  place_of.size() == 1 ? "" : "s", SECTOR * place_of.size()) +
            (2 * words.size() <= 8 * place_of.size() ? " The pale bytes are wasted." : ""));
}

std::string bank_picture(const Tally &tally) {
    const Request &request = tally.worst;
    std::map<uint64_t, std::set<unsigned>> lanes_at;
    each_word(request, [&](unsigned lane, uint64_t word) { lanes_at[word].insert(lane); });
    Footprint footprint(request);
    unsigned turns = footprint.turns(), needed = turns - footprint.conflicts(), used[BANKS] = {};
    double row = turns > 8 ? 11 : ROW, top = 22;

    Drawing d;
    d.text(LEFT - 8, 14, "bank", "end");
    for (unsigned bank = 0; bank < BANKS; bank++) {
        d.text(middle_of(bank), 14, std::to_string(bank), "mid small soft");
        d.box(LEFT + bank * LANE, top, LANE, turns * row, "idle");
    }
    for (unsigned turn = 0; turn < turns; turn++)
        if (turns <= 8 || turn == 0 || turn % 4 == 3)
            d.text(LEFT - 8, top + (turn + 0.5) * row + 4, formatted("turn %u", turn + 1), "end");
    for (const auto &[word, lanes] : lanes_at) {
        unsigned bank = word % BANKS, turn = used[bank]++;
        d.box(LEFT + bank * LANE, top + turn * row, LANE, row, turn < needed ? "used" : "bad",
              formatted("word %ld, for %zu of the lanes", (long)(word - tally.array_start / 4),
                        lanes.size()));
        d.text(middle_of(bank), top + (turn + 0.5) * row + 3.5,
               std::to_string(*lanes.begin()) + (lanes.size() > 1 ? "+" : ""), "mid small white");
    }
    return d.figure(
        top + turns * row + 4,
        formatted("A warp %s %s in shared memory. Each box is a word, with the lane that wants "
                  "it; a + means that others share it. A bank gives one word a turn, so this takes "
                  "%u turn%s",
                  verb_of(request), array_of(tally).c_str(), turns, turns == 1 ? "" : "s") +
            (turns > needed ? formatted(" where %u would do.", needed) : ", with no conflict."));
}

std::string branch_picture(const Tally &tally) {
    uint32_t lanes = tally.worst.lanes, took = lanes_that_took(tally.worst);
    Drawing d;
    draw_lanes(d, 2, "arrive", lanes, "read");
    draw_lanes(d, 34, "true", took, "write");
    draw_lanes(d, 58, "false", lanes & ~took, "write");
    return d.figure(82, formatted("A warp meets this condition. It runs one side and then the "
                                  "other, while the lanes in grey wait. The lanes parted in %lu of "
                                  "%lu times that a warp came here.",
                                  tally.cost, tally.requests));
}

} // namespace cuemu
