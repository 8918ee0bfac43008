#include "overlaps.h"

#include <algorithm>
#include <deque>

#include "../runtime/format.h"
#include "findings.h"
#include "order.h"

namespace cuemu {

bool has_second_stream;

namespace {

constexpr size_t MOST_UNFINISHED = 1 << 16, MOST_SPANS = 1 << 10;

struct Begun {
    uint32_t time;
    Work work;
    const Site *site;
};

/* A copy from before there was a second stream. Most programs never have one. */
struct Span {
    Region *region;
    size_t offset, bytes;
    Access access;
};

struct Unfinished {
    std::deque<Begun> work; /* from the oldest that the host has not waited for */
    std::deque<Span> spans;
    bool has_rivals = false; /* the latest may overlap an earlier one */
    Moment all;

    /* The last answer of precedes(), and the times that it holds for. */
    uint32_t known_from = 0, known_until = 0;
    bool known_answer = false;
};

Unfinished &unfinished() {
    static Unfinished *only = new Unfinished;
    return *only;
}

/* For a time that is not before the oldest. */
std::deque<Begun>::const_iterator begun_at(uint32_t time) {
    return std::prev(std::upper_bound(unfinished().work.begin(), unfinished().work.end(), time,
                                      [](uint32_t t, const Begun &b) { return t < b.time; }));
}

/* Null if the host has waited for it. */
const Work *work_at(uint32_t time) {
    if (unfinished().work.empty() || time < unfinished().work.front().time) return nullptr;
    const Work &work = begun_at(time)->work;
    return is_finished(work.id) ? nullptr : &work;
}

/* Whether the access belongs to the latest work, or to some that is sure to be done before it. */
bool precedes(Access access) {
    Unfinished &all = unfinished();
    if (!all.has_rivals || access.time >= all.work.back().time ||
        access.time < all.work.front().time)
        return true;
    if (access.time < all.known_from || access.time >= all.known_until) {
        auto begun = begun_at(access.time);
        all.known_from = begun->time, all.known_until = std::next(begun)->time;
        all.known_answer = all.work.back().work.after.includes(begun->work.id);
    }
    return all.known_answer;
}

/* Atomic and volatile accesses are how running work talks, so they may meet. */
bool conflict(Access a, Access b) {
    auto is_plain = [](Access access) { return access.kind() <= Kind::write; };
    return a.bytes() & b.bytes() && (changes(a.kind()) || changes(b.kind())) &&
           (is_plain(a) || is_plain(b));
}

std::string stream_name(const Work &work) {
    return work.id.stream ? formatted("stream %u", work.id.stream) : "the default stream";
}

Mention mention_access(Access access, const Begun &begun) {
    const char *action = action_of(access.kind());
    const Site *site = numbered_site(access.site());
    if (begun.work.kind != Work::Kind::launch)
        return {
            formatted("%s by %s, in %s", action, begun.work.name, stream_name(begun.work).c_str()),
            site};
    std::string text = formatted("%s in kernel %s", action, begun.work.name);
    return access.time >= order.launch_began ? mention_of(text, site, access) : Mention{text, site};
}

void add_launch(Finding &finding, const Begun &begun) {
    if (begun.work.kind == Work::Kind::launch)
        finding.mentions.push_back(
            {formatted("launch of %s, in %s", begun.work.name, stream_name(begun.work).c_str()),
             begun.site});
}

void report_streams(const Region &region, size_t offset, size_t bytes, Access earlier,
                    Access later) {
    if (count_again(Cause::stream_race, numbered_site(earlier.site()), numbered_site(later.site())))
        return;
    const Begun &first = *begun_at(earlier.time), &second = unfinished().work.back();
    Finding finding = {
        Cause::stream_race,
        "two streams use the same memory in no fixed order",
        describe_bytes(region, (ptrdiff_t)offset, bytes),
        first.work.id.stream && second.work.id.stream
            ? "Only the work in one stream runs in order. Put both in the same stream, or record "
              "an event after the first\n"
              "with cudaEventRecord, and make the second stream wait for it with "
              "cudaStreamWaitEvent."
            : "A non-blocking stream does not take turns with the default stream, and cudaMemset "
              "and cudaMemcpy can return\n"
              "before they are done. Put both in the same stream, or call cudaDeviceSynchronize() "
              "between them.",
        {mention_access(earlier, first), mention_access(later, second)}};
    add_launch(finding, first);
    add_launch(finding, second);
    add_finding(finding);
}

void report_host(const Region &region, size_t offset, Access earlier, Kind kind, const Site *site) {
    if (count_again(Cause::host_race, numbered_site(earlier.site()), site)) return;
    const Begun &begun = *begun_at(earlier.time);
    bool is_launch = begun.work.kind == Work::Kind::launch;
    Finding finding = {
        Cause::host_race,
        formatted("the host uses memory while %s may still be using it",
                  is_launch ? "a kernel" : begun.work.name),
        describe_bytes(region, (ptrdiff_t)offset, 1),
        formatted("%s returns at once. Call %s before the host uses this memory.",
                  is_launch ? "A launch" : begun.work.name,
                  begun.work.id.stream ? "cudaStreamSynchronize on its stream"
                                       : "cudaDeviceSynchronize()"),
        {mention_access(earlier, begun),
         mention_here(changes(kind) ? "write by the host" : "read by the host", site)}};
    add_launch(finding, begun);
    add_finding(finding);
}

void remember(Region &region, size_t word, Access access, uint32_t work_began) {
    Access *slot = &region.last_users[changes(access.kind()) ? WRITER : READER][word];
    if (!changes(access.kind()) && !precedes(*slot)) slot = &region.last_users[OTHER_READER][word];
    if (slot->time > access.time) return;
    if (slot->time >= work_began) access.add_bytes(slot->bytes());
    *slot = access;
}

/* What was done to the region before it was followed is still in its shadow, or in a span. */
void start_following(Region &region) {
    for (Access *&plane : region.last_users) plane = make_plane<Access>(region.shadow.words);
    const Unfinished &all = unfinished();
    if (region.is_for_host_too() || all.work.front().work.id.stream != 0) return;
    auto take = [&](size_t word, Access access) {
        if (access.time >= all.work.front().time) remember(region, word, access, access.time);
    };
    for (size_t word = 0; word < region.shadow.words; word++)
        for (int i = 0; i < region.shadow.slots_at(word); i++)
            take(word, region.shadow.slot(word, i));
    for (const Span &span : all.spans)
        if (span.region == &region) each_word(span.offset, span.bytes, span.access, take);
}

} // namespace

void begin_work(const Work &work, const Site *site) {
    Unfinished &all = unfinished();
    if (!all.work.empty() && all.work.back().time > order.clock) all = {}; /* the clock was reset */
    if (all.work.size() == MOST_UNFINISHED) all.work.pop_front();
    all.work.push_back({order.clock, work, site});
    has_second_stream |= work.id.stream != 0;
    all.has_rivals = std::any_of(all.all.last_by_stream.begin(), all.all.last_by_stream.end(),
                                 [&](const auto &last) {
                                     return !work.after.includes({last.first, last.second});
                                 });
    all.all.add(work.after);
    all.all.add(work.id);
    all.known_until = 0;
}

void forget_finished_work() {
    Unfinished &all = unfinished();
    while (!all.work.empty() && is_finished(all.work.front().work.id)) all.work.pop_front();
    if (all.work.empty()) all.spans.clear();
}

bool has_rivals() { return unfinished().has_rivals; }

bool is_in_use(const Region &region) {
    return !unfinished().work.empty() && region.last_use >= unfinished().work.front().time;
}

void check_overlap(Region &region, size_t offset, size_t bytes, Kind kind, Site *site) {
    if (!region.last_users[WRITER]) start_following(region);
    const Unfinished &all = unfinished();
    const Begun &latest = all.work.back();
    region.last_use = order.clock;
    size_t shown = latest.work.kind == Work::Kind::launch ? bytes : 1;
    Access whole = Access::of(order.clock, number_of(site), place.thread, 0, kind);
    each_word(offset, bytes, whole, [&](size_t word, Access access) {
        for (int plane = WRITER; all.has_rivals && plane <= OTHER_READER; plane++)
            if (Access other = region.last_users[plane][word];
                conflict(other, access) && !precedes(other))
                report_streams(region, shown > 1 ? offset : std::max(offset, 4 * word), shown,
                               other, access);
        if (!latest.work.host_waits) remember(region, word, access, latest.time);
    });
}

void check_copy_overlap(Region &region, size_t offset, size_t bytes, Kind kind) {
    Unfinished &all = unfinished();
    if (all.work.back().work.host_waits && !all.has_rivals) return;
    Site *site = users_site();
    if (can_overlap(region)) return check_overlap(region, offset, bytes, kind, site);
    if (all.spans.size() == MOST_SPANS) all.spans.pop_front();
    all.spans.push_back(
        {&region, offset, bytes, Access::of(order.clock, number_of(site), 0, 0, kind)});
}

void check_host_overlap(const Region &region, size_t offset, size_t bytes, Kind kind,
                        const Site *site) {
    each_word(offset, bytes, Access::of(0, 0, 0, 0, kind), [&](size_t word, Access access) {
        for (const Access *plane : region.last_users) {
            Access other = plane[word];
            const Work *work = other.bytes() & access.bytes() ? work_at(other.time) : nullptr;
            if (!work) continue;
            if (conflict(other, access)) {
                report_host(region, std::max(offset, 4 * word), other, kind, site);
            } else if (kind == Kind::volatile_read && changes(other.kind())) {
                /* The host has been waiting for a flag, and has now seen it. */
                Moment done = work->after;
                done.add(work->id);
                wait_for(done);
            }
        }
    });
}

} // namespace cuemu
