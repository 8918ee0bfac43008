/* Lab 3: a function of two matrices, computed by one block. */
#include <math.h>

#include "matexpr/solve.h"
#include "matexpr/variants.h"
#include "text.h"

enum { USUAL_WIDTH = 32 };

extern const lab_rung matmul_ladder[];

static const lab_info info = {
    .name = "lab3_matmul",
    .title = "a matrix function in one block",
    .flags = {mat_flags},
    .ladder = matmul_ladder,
    .variants = MAT_VARIANTS,
    .list_variants = mat_list_variants,
    .draws_result = true,
    .examples = "  lab3_matmul --variant 7                  run variant 7 at W = 32\n"
                "  lab3_matmul --expr 'AB - BA' --size 5    run your own function\n"
                "  lab3_matmul --variant 7 --save-input in  write in/a.txt and in/b.txt\n"
                "  lab3_matmul --variant 7 --verify d.txt   check what your program made of them\n"
                "  lab3_matmul --limits                     find the largest W\n"};

static int largest_width(const device_facts *device) {
    double edge = fmin(device->block_limit[0], device->block_limit[1]);
    return (int)fmin(floor(sqrt(device->threads_per_block)), edge);
}

static void require_one_block(const lab_session *lab, size_t width) {
    if (lab->verifying || width <= (size_t)largest_width(&lab->device)) return;
    die(EXIT_BAD_INPUT,
        "a %zux%zu matrix needs %.0f threads in one block, and this %s allows %d.\n"
        "Use --size %d or less, or lab4_tiled, which uses many blocks.",
        width, width, (double)width * (double)width, lab->emulated ? "emulator" : "GPU",
        lab->device.threads_per_block, largest_width(&lab->device));
}

/* Runs the largest W that the device's facts allow, and then tries one more. */
static lab_record *find_limits(lab_session *lab, mat_problem *problem) {
    int width = largest_width(&lab->device);
    problem->width = (size_t)width;
    lab_record *record = mat_solve(lab, problem);
    int status = mat_try_launch(&matmul_ladder[0], width + 1, 1);

    fact *limits = fact_group(&record->result, "limits", "Limits");
    fact_whole(limits, "threads_per_block", "threads in a block", lab->device.threads_per_block);
    fact_show_as(fact_whole(limits, "largest_size", "largest W", width),
                 "%d, which takes %d threads and runs below", width, width * width);
    fact_show_as(
        fact_flag(limits, "next_refused", format_short("W = %d", width + 1).text, status != 0),
        "takes %d threads; the launch returns %s", (width + 1) * (width + 1),
        device_error_name(status));
    if (status == 0)
        record_add_run(record, "limit", "one past the largest W")->verdict =
            verdict_failure("The device ran a block larger than its stated limit.");
    return record;
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    mat_problem asked = mat_read_flags(lab, USUAL_WIDTH);
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        mat_problem problem = mat_for_variant(asked, variant);
        if (problem.finds_limits) {
            lab_report(lab, find_limits(lab, &problem));
            continue;
        }
        mat_read_files(lab, &problem);
        require_one_block(lab, problem.width);
        lab_report(lab, mat_solve(lab, &problem));
    }
    return lab_finish(lab);
}
