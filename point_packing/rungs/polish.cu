/* Rung 3's second half: the last digits, in f64.
 * The best packings have a few directions in which they are nearly loose, and momentum crawls along
 * those. Conjugate gradients spend only a few steps on each. The walls are soft here, so that the
 * energy is smooth enough for them. */
#include "discs.cuh"

constexpr int STAGES = 11, MOST_PROBES = 12;

/* This thread's share of a vector over all the discs and the diameter. */
struct Vector {
    double x, y, diameter;
};

class Descent {
public:
    __device__ Descent(Discs<double> &packing, double softness)
        : discs(packing), typical(softness * packing.spacing()), weight(2.0 * packing.count) {}

    /* Returns the unpressed distance. */
    __device__ double run(double tolerance, int most_steps) {
        Vector direction = {};
        probe(direction, 0);
        double length = 0.2, old_square = INFINITY, settled = max(tolerance * typical, 1e-15);
        Vector old = force;
        for (int step = 0; step < most_steps; step++) {
            Pair<double> products = dot_products(force, force, force, old);
            if (products.x < settled * settled * discs.count) break;
            double kept =
                max(0.0, (products.x - products.y) / old_square); /* Polak and Ribiere's */
            direction = {force.x + kept * direction.x, force.y + kept * direction.y,
                         force.diameter + kept * direction.diameter};
            old = force;
            old_square = products.x;
            products = dot_products(force, direction, direction, direction);
            if (products.x > 0)
                length = search_line(direction, products.x, length,
                                     0.1 * discs.spacing() * rsqrt(products.y));
            else direction = {};
        }
        return discs.unpressed_distance();
    }

private:
    __device__ static double wall_push(double x) { return Discs<double>::inside(x) - x; }

    __device__ Pair<double> dot_products(Vector a, Vector b, Vector c, Vector d) const {
        __syncthreads(); /* between two folds */
        Pair<double> sums =
            block_fold<double>({a.x * b.x + a.y * b.y, c.x * d.x + c.y * d.y}, Add());
        return {sums.x + weight * a.diameter * b.diameter,
                sums.y + weight * c.diameter * d.diameter};
    }

    /* Finds the force at `length` along `direction`, and returns how much of it points that way. */
    __device__ double probe(Vector direction, double length) {
        Pair<double> place = {discs.at.x + length * direction.x, discs.at.y + length * direction.y};
        auto push = discs.feel(place, discs.diameter + length * direction.diameter);
        force = {push.force.x + wall_push(place.x), push.force.y + wall_push(place.y), 0};
        Pair<double> sums = block_fold<double>(
            {push.overlap, force.x * direction.x + force.y * direction.y}, Add());
        force.diameter = typical - sums.x / (2 * weight);
        return sums.y + weight * force.diameter * direction.diameter;
    }

    /* Moves to where the slope is zero, by secants. Unless a contact opens or closes on the way,
     * the first one is exact. Returns the length. */
    __device__ double search_line(Vector direction, double first_slope, double guess,
                                  double longest) {
        double low = 0, low_slope = first_slope, high = INFINITY, high_slope = 0,
               length = min(guess, longest);
        for (int probes = 1;; probes++) {
            double slope = probe(direction, length);
            if (fabs(slope) < 0.05 * first_slope || probes == MOST_PROBES ||
                (slope > 0 && length == longest))
                break;
            double secant = length + (length - low) * slope / (low_slope - slope);
            if (slope > 0) low = length, low_slope = slope;
            else high = length, high_slope = slope;
            if (high == INFINITY) length = min(secant > length ? secant : 10 * length, longest);
            else if (probes > 2 && probes % 2)
                length = (low + high) / 2; /* a kink holds secants back */
            else length = low + (high - low) * low_slope / (low_slope - high_slope);
        }
        discs.at = {discs.at.x + length * direction.x, discs.at.y + length * direction.y};
        discs.diameter += length * direction.diameter;
        return length;
    }

    Discs<double> &discs;
    double typical, weight; /* the diameter touches every contact, so it counts for that many */
    Vector force = {};
};

/* The pressure falls by tens, and the discs follow. */
static __global__ void __launch_bounds__(MOST_POINTS) polish_kernel(const tuned_call call) {
    extern __shared__ Pair<double> shown_finely[];
    uint16_t list[MOST_NEIGHBOURS];
    Discs<double> discs(shown_finely, call.round.points, list);
    Pair<double> *own =
        (Pair<double> *)call.d_candidates + (size_t)blockIdx.x * discs.count + threadIdx.x;
    double distance = call.d_distances[blockIdx.x], softness = HARDEST;
    auto has_hope = [&] { return distance > 0 && distance * (1 + softness) > call.best; };
    if (discs.is_disc()) discs.at = *own;
    discs.diameter = distance;
    __syncthreads(); /* everyone has read the distance before it is overwritten */
    for (int stage = 0; stage < STAGES && has_hope(); stage++) {
        softness = stage ? softness / 10 : softness;
        distance =
            Descent(discs, softness).run(1e-7, max(call.polish_steps >> (1 + stage / 2), 32));
    }
    if (has_hope()) {
        discs.at = {discs.inside(discs.at.x), discs.inside(discs.at.y)};
        discs.show();
        double nearest = discs.is_disc() ? discs.clearance(discs.at, (int)threadIdx.x) : 4;
        distance = sqrt(-block_fold<double>({-nearest, 0}, Larger()).x);
        if (discs.is_disc()) *own = {discs.at.x + 0.5, discs.at.y + 0.5};
    } else {
        distance = 0;
    }
    if (threadIdx.x == 0) call.d_distances[blockIdx.x] = distance;
}

/* An f32 distance cannot tell close rivals apart. So the leader is polished, and with it as many of
 * those near it as the card has room for. */
static void choose_candidates(const tuned_call &call) {
    int configs = call.round.configs, leader = 0, chosen = 1;
    for (int k = 0; k < configs; k++)
        if (call.distances[k] > call.distances[leader]) leader = k;
    double bar = fmax(call.best, call.distances[leader] * (1 - 2 * HARDEST)) * (1 - HARDEST);
    for (int i = 1; i < configs; i++) {
        double &distance = call.distances[(leader + i) % configs];
        if (distance < bar || chosen++ >= call.most_polished) distance = 0;
    }
}

int polish_candidates(const tuned_call &call) {
    int points = call.round.points;
    size_t bytes = call.round.configs * sizeof(double);
    CUDA_TRY(cudaMemcpy(call.distances, call.d_distances, bytes, cudaMemcpyDeviceToHost));
    choose_candidates(call);
    CUDA_TRY(cudaMemcpy(call.d_distances, call.distances, bytes, cudaMemcpyHostToDevice));
    polish_kernel<<<call.round.configs, threads_for(points), points * sizeof(Pair<double>)>>>(call);
    if (int status = LAUNCH_STATUS()) return status;
    return CUDA_STATUS(cudaMemcpy(call.distances, call.d_distances, bytes, cudaMemcpyDeviceToHost));
}
