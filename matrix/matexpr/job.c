#include "job.h"

#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "solution.h"
#include "text.h"

enum { SOLUTION_BUFFERS = 3, ALIGNMENT = 64 /* floats, as cudaMalloc's 256 bytes */ };

static const mat_kernels *kernels_of(const lab_rung *rung) { return rung->code; }

static int count_buffers(const mat_problem *problem) {
    int buffers = problem->plan.buffers;
    return problem->runs_starter && buffers < SOLUTION_BUFFERS ? SOLUTION_BUFFERS : buffers;
}

bool mat_fits(const lab_session *lab, const mat_problem *problem, lab_error *error) {
    double matrix = sizeof(float) * pow((double)problem->width, 2);
    /* The result comes back as floats, or is read by --verify as doubles. */
    int host_matrices = mat_inputs_to_make(problem) + (lab->verifying ? 2 : 1);
    short_text what = format_short("W = %zu", problem->width);
    if (!lab_has_room(lab, host_matrices * matrix + mat_reference_bytes(problem),
                      count_buffers(problem) * matrix, what.text, error))
        return false;
    return problem->width <= MAT_MOST_WIDTH ||
           fail(error, EXIT_CANNOT, "%s is past the grid's limit of %d.", what.text,
                MAT_MOST_WIDTH);
}

double mat_work(const mat_problem *problem) {
    const mat_plan *plan = &problem->plan;
    double width = (double)problem->width;
    return width * width * (plan->products * width + plan->count - plan->products);
}

mat_job mat_job_open(const lab_session *lab, const mat_problem *problem,
                     const mat_reference *reference) {
    size_t count = problem->width * problem->width;
    mat_job job = {.lab = lab, .problem = problem, .reference = reference};
    job.stride = (count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    job.d_buffers = device_alloc((size_t)count_buffers(problem) * job.stride * sizeof(float));
    job.result = host_alloc(count, sizeof(float));
    return job;
}

void mat_job_close(mat_job *job) {
    device_free(job->d_buffers);
    free(job->result);
}

static float *buffer(const mat_job *job, int index) {
    return job->d_buffers + (size_t)index * job->stride;
}

static size_t matrix_bytes(const mat_job *job) {
    return job->problem->width * job->problem->width * sizeof(float);
}

/* Where an input starts, or MAT_NONE. A student's function has A, B and D in that order. */
static int buffer_of_input(const mat_job *job, const lab_rung *rung, int input) {
    if (kernels_of(rung)->is_starter) return input == MAT_I ? MAT_NONE : input;
    return job->problem->plan.input[input];
}

static bool can_run_tensor(const lab_rung *rung, const mat_problem *problem) {
    const mat_tensor_product *tensor = kernels_of(rung)->tensor;
    return tensor && problem->plan.products && !tensor->obstacle((int)problem->width);
}

size_t mat_workspace_bytes(const lab_rung *rung, const mat_problem *problem) {
    if (!can_run_tensor(rung, problem)) return 0;
    return kernels_of(rung)->tensor->workspace_bytes((int)problem->width);
}

/* A rung that can do without its workspace asks for none that does not fit. */
static size_t scratch_bytes(void *context, const lab_rung *rung) {
    const mat_job *job = context;
    size_t bytes = mat_workspace_bytes(rung, job->problem);
    lab_error error;
    if (!bytes || !kernels_of(rung)->product ||
        lab_has_room(job->lab, 0, (double)bytes, "the tensor cores' workspace", &error))
        return bytes;
    notice("%s So '%s' uses the FP32 units.", error.message, rung->name);
    return 0;
}

static void take_scratch(void *context, void *d_scratch, size_t bytes) {
    if (bytes) device_poison(d_scratch, bytes);
    ((mat_job *)context)->d_workspace = d_scratch;
}

static char *obstacle(void *context, const lab_rung *rung) {
    const mat_job *job = context;
    if (kernels_of(rung)->tensor && !kernels_of(rung)->product) {
        const char *reason = kernels_of(rung)->tensor->obstacle((int)job->problem->width);
        return reason ? text_format("%s", reason) : NULL;
    }
    const device_facts *device = &job->lab->device;
    size_t shared = (size_t)job->problem->plan.buffers * matrix_bytes(job);
    if (kernels_of(rung)->fused && shared > device->shared_per_block)
        return text_format("its buffers need %zu bytes of shared memory, and a block has %zu",
                           shared, device->shared_per_block);
    if (!kernels_of(rung)->uses_tile) return NULL;
    size_t blocks = (job->problem->width - 1) / (size_t)job->problem->tile + 1;
    if (blocks > (size_t)device->grid_limit[1])
        return text_format("its grid would be %zu blocks high, and the limit is %d; raise --tile",
                           blocks, device->grid_limit[1]);
    return NULL;
}

static void upload(void *context, const lab_rung *rung) {
    const mat_job *job = context;
    for (int input = 0; input < MAT_INPUTS; input++)
        if (buffer_of_input(job, rung, input) != MAT_NONE)
            device_upload(buffer(job, buffer_of_input(job, rung, input)),
                          job->problem->inputs[input], matrix_bytes(job));
}

/* The inputs fill the first buffers, so all that follows them is output. */
static void poison(void *context, const lab_rung *rung) {
    mat_job *job = context;
    int inputs = 0;
    for (int input = 0; input < MAT_INPUTS; input++)
        inputs += buffer_of_input(job, rung, input) != MAT_NONE;
    for (int b = inputs; b < count_buffers(job->problem); b++)
        device_poison(buffer(job, b), matrix_bytes(job));
    job->is_first_run = job->last_rung != rung;
    job->last_rung = rung;
}

static int launch(void *context, const lab_rung *rung) {
    const mat_job *job = context;
    const mat_kernels *kernels = kernels_of(rung);
    const mat_plan *plan = &job->problem->plan;
    int width = (int)job->problem->width, status = 0;
    size_t bytes = matrix_bytes(job);
    if (kernels->is_starter)
        return solution_run(&(solution_call){.shape = {bytes, {bytes, bytes}, .whole = {width}},
                                             .d_out = buffer(job, 2),
                                             .d_in = {buffer(job, 0), buffer(job, 1)}});
    if (kernels->fused) return kernels->fused(plan, job->d_buffers, job->stride, width);
    for (const mat_step *step = plan->steps; step < plan->steps + plan->count && !status; step++) {
        float *d_x = buffer(job, step->x), *d_y = buffer(job, step->y),
              *d_to = buffer(job, step->to);
        /* A reused buffer still holds numbers. The timed repeats leave this cost out. */
        if (job->is_first_run && d_to != d_x && d_to != d_y) device_poison(d_to, matrix_bytes(job));
        if (!step->is_product)
            status = kernels->sum((float)step->alpha, d_x, (float)step->beta, d_y, d_to, width);
        else if (job->d_workspace)
            status = kernels->tensor->product(d_x, d_y, d_to, width, job->d_workspace);
        else status = kernels->product(d_x, d_y, d_to, width, job->problem->tile);
    }
    return status;
}

static void download(void *context, const lab_rung *rung) {
    const mat_job *job = context;
    int from = kernels_of(rung)->is_starter ? 2 : job->problem->plan.result;
    device_download(job->result, buffer(job, from), matrix_bytes(job));
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const mat_job *job = context;
    lab_array result = mat_as_array(job->result, job->problem->width);
    return mat_reference_check(job->reference, &result);
}

lab_job mat_job_for_ladder(mat_job *job) {
    return (lab_job){.context = job,
                     .obstacle = obstacle,
                     .upload = upload,
                     .poison = poison,
                     .launch = launch,
                     .download = download,
                     .check = check,
                     .overwrites_inputs = true,
                     .work = 2e-6 * mat_work(job->problem),
                     .scratch_bytes = scratch_bytes,
                     .take_scratch = take_scratch};
}

int mat_try_launch(const lab_rung *rung, int width, int tile) {
    size_t count = (size_t)width * (size_t)width;
    float *d_zeros = device_alloc(2 * count * sizeof(float));
    device_zero(d_zeros, 2 * count * sizeof(float));
    int status = kernels_of(rung)->product(d_zeros, d_zeros, d_zeros + count, width, tile);
    device_wait();
    device_free(d_zeros);
    return status;
}
