/* Lab 2: is this machine ready? */
#include "facts.h"
#include "samples.h"
#include "solve.h"

extern const lab_rung add_ladder[];

static const flag_spec flags[] = {
    {"size", "N", "Elements to add, as N or 2^k (default 2^22)"},
    {"input", "FILE", "Read x from a row or column of numbers; y stays random"},
    {0}};

static const lab_info info = {
    .name = "lab2_device",
    .title = "is this machine ready?",
    .flags = {flags},
    .ladder = add_ladder,
    .examples = "  lab2_device                 describe every GPU and test the first\n"
                "  lab2_device --backend gpu   fail, and say why, if CUDA does not work\n"
                "  lab2_device --size 2^28     add vectors far larger than the cache\n"};

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    size_t count = flag_whole(&lab->flags, "size", 1 << 22, 1, UINT64_MAX);
    lab_start(lab);

    lab_record *record = lab_new_record(lab, -1);
    sample_addition(lab, count, record);
    if (!lab->verifying) {
        if (!lab->estimating) describe_machine(lab, &record->result);
        sample_bandwidth(lab, record);
        sample_latency(record);
    }
    lab_report(lab, record);
    return lab_finish(lab);
}
