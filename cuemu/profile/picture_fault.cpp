/* A race or a bad access: an array's elements across, time downwards, and a row for each source
 * line that touched them between two barriers. */
#include <algorithm>

#include "../checker/source.h"
#include "../runtime/format.h"
#include "html.h"
#include "pictures.h"

namespace cuemu {
namespace {

constexpr double LEFT = 96, CELL = (Drawing::WIDTH - LEFT - 2) / SCENE_CELLS, TOP = 40, ROW = 46;
constexpr size_t MOST_ROWS = 8, LONGEST_QUOTE = 110;

using Cells = std::map<int, std::vector<const Touch *>>;
using RowKey = std::tuple<unsigned, int, Use, std::string>; /* barriers, line, use and file */

bool same(uint3 a, uint3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
bool same_thread(const Touch &a, const Touch &b) {
    return same(a.block, b.block) && same(a.thread, b.thread);
}

std::string index_text(uint3 index) {
    return index.z   ? formatted("%u,%u,%u", index.x, index.y, index.z)
           : index.y ? formatted("%u,%u", index.x, index.y)
                     : formatted("%u", index.x);
}

/* The rows nearest in time to the fault. */
std::map<RowKey, Cells> rows_of(const Scene &scene) {
    std::map<RowKey, Cells> rows;
    auto add = [&](const Touch &touch) {
        ptrdiff_t from =
            (ptrdiff_t)(touch.address - scene.start) - scene.first * (ptrdiff_t)scene.element;
        for (int cell = 0; cell < SCENE_CELLS; cell++) {
            ptrdiff_t at = cell * (ptrdiff_t)scene.element;
            if (from >= at + (ptrdiff_t)scene.element || from + (ptrdiff_t)touch.bytes <= at)
                continue;
            auto &others =
                rows[{touch.barriers, touch.site->line, touch.use, touch.site->file}][cell];
            if (std::none_of(others.begin(), others.end(),
                             [&](const Touch *other) { return same_thread(*other, touch); }))
                others.push_back(&touch);
        }
    };
    for (const Touch &touch : scene.touches) add(touch);
    int faulty = int(scene.faulty - scene.first);
    while (rows.size() > MOST_ROWS) {
        auto distance = [&](const auto &row) {
            return 2 * std::abs((long)std::get<0>(row.first) - (long)scene.culprit.barriers) +
                   !row.second.count(faulty);
        };
        rows.erase(std::max_element(rows.begin(), rows.end(),
                                    [&](auto &a, auto &b) { return distance(a) < distance(b); }));
    }
    return rows;
}

bool is_inside(const Scene &scene, ptrdiff_t element) {
    return element >= 0 && (size_t)element * scene.element < scene.array_bytes;
}

void draw_cell(Drawing &d, double x, double y, const std::vector<const Touch *> &touches,
               bool names_blocks) {
    const Touch &touch = *touches[0];
    std::string note;
    for (size_t i = 0; i < std::min<size_t>(touches.size(), 4); i++)
        note += formatted("thread (%s) of block (%s); ", index_text(touches[i]->thread).c_str(),
                          index_text(touches[i]->block).c_str());
    d.box(x, y, CELL, 26, touch.use == Use::load ? "read" : "write", note);
    std::string who = "t" + index_text(touch.thread),
                below = (names_blocks ? "b" + index_text(touch.block) + " " : "");
    if (touches.size() == 2 && !names_blocks) below = "t" + index_text(touches[1]->thread);
    else if (touches.size() > 1) below += formatted("+%zu", touches.size() - 1);
    d.text(x + CELL / 2, y + (below.empty() ? 17 : 11), who, "mid small");
    if (!below.empty()) d.text(x + CELL / 2, y + 22, below, "mid small");
}

} // namespace

std::string fault_picture(const Scene &scene) {
    std::map<RowKey, Cells> rows = rows_of(scene);
    bool names_blocks = scene.spans_blocks;
    Drawing d;
    d.text(LEFT - 8, 29, scene.array.empty() ? "element" : scene.array.substr(0, 12), "end code");
    bool shows_outside = false;
    for (int cell = 0; cell < SCENE_CELLS; cell++) {
        ptrdiff_t element = scene.first + cell;
        shows_outside |= !is_inside(scene, element);
        d.box(LEFT + cell * CELL, 14, CELL, 22, is_inside(scene, element) ? "idle" : "waste");
        d.text(LEFT + (cell + 0.5) * CELL, 29, formatted("%td", element), "mid small");
    }
    double y = TOP, faulty_x = LEFT + (double)(scene.faulty - scene.first) * CELL;
    unsigned barriers = rows.empty() ? 0 : std::get<0>(rows.begin()->first);
    for (const auto &[key, cells] : rows) {
        const auto &[passed, line, use, file] = key;
        if (passed != barriers) {
            d.text(LEFT - 8, y + 13, formatted("barrier %u", passed), "end");
            d.line(LEFT, y + 9, Drawing::WIDTH, y + 9, "wall");
            barriers = passed;
            y += 18;
        }
        d.text(LEFT, y + 12, source_line(file, line).substr(0, LONGEST_QUOTE), "code");
        d.text(LEFT - 8, y + 12, formatted("line %d", line), "end soft");
        d.text(LEFT - 8, y + 33,
               use == Use::load    ? "read by"
               : use == Use::store ? "written by"
                                   : "atomic by",
               "end");
        d.box(LEFT, y + 16, SCENE_CELLS * CELL, 26, "idle");
        for (const auto &[cell, touches] : cells)
            draw_cell(d, LEFT + cell * CELL, y + 16, touches, names_blocks);
        if (cells.count(int(scene.faulty - scene.first)) &&
            (passed == scene.culprit.barriers || names_blocks))
            d.box(faulty_x, y + 16, CELL, 26, "mark");
        y += ROW;
    }
    d.box(faulty_x, 14, CELL, 22, "mark");
    d.text(faulty_x + CELL / 2, 9, "here", "mid small alarm");
    return d.figure(
        y + 2, formatted("The array is drawn as elements of %zu bytes, and the fault is at element "
                         "%td. t is a thread's index%s, and + counts further threads. ",
                         scene.element, scene.faulty, names_blocks ? ", b its block's" : "") +
                   (shows_outside ? "The pink cells lie outside the array. " : "") +
                   "Time runs downwards, but only a barrier puts one thread's row before "
                   "another's, and only within a block.");
}

} // namespace cuemu
