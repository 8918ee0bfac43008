#include "legend.h"

#include "host.h"

/* Where a number may come from --param, PARAM(OLD) stands for its value. */
#define PARAM(number) (-(number))

typedef enum { UNCOUNTED, KIND_A, KIND_B } neighbour_kind;

typedef enum { BLACK, WHITE, BLUE, ORANGE, GREY } life_ink;

/* These stay apart for readers who cannot tell red from green. */
static const struct {
    const char *name;
    uint32_t colour;
} inks[] = {{"black", 0x10141C},
            {"white", 0xF2EFE6},
            {"blue", 0x4A9BE8},
            {"orange", 0xF08A24},
            {"grey", 0x7C8494}};

enum { ACTIVE_TINT = 0x40D090, NO_SUCH_STATE = 0xFF00FF };

/* A stage lasts until the next begins. */
typedef struct {
    const char *name;
    int first;
    neighbour_kind counted_as;
    life_ink ink;
    life_param counted_if; /* optional */
} stage_row;

typedef enum {
    ANY,
    BORN,
    SURVIVES,
    ACTIVE_COUNTS,
    UNCROWDED,
    HUNTERS_NEEDED,
    PREY_NEEDED
} count_test;
typedef enum { ALWAYS, ON_ACTIVE, IF_CONVERTING } clause_condition;
enum { S0 = 1, S1 = 2, S2 = 4, S3 = 8 }; /* stages, by their place in the list */
enum { SAME = 256, OLDER };              /* past the last state, OLDER is empty */

/* The first clause that fits a cell gives its next state. With none it becomes empty. */
typedef struct {
    unsigned from;
    int to;
    count_test a, b, all; /* on the neighbours of kind A, of kind B, and of both */
    clause_condition when;
} clause;

static const clause plain[] = {
    {S0, 1, .a = BORN},         {S1, 1, .a = ACTIVE_COUNTS, .when = ON_ACTIVE},
    {S1, 0, .when = ON_ACTIVE}, {S1, 1, .a = SURVIVES},
    {S1 | S2, .to = OLDER},     {0}};
static const clause just_dead[] = {
    {S0 | S2, 1, .a = BORN}, {S1, 1, .a = SURVIVES}, {S1, .to = 2}, {0}};
static const clause newborn[] = {{S0, 2, .a = BORN}, {S1 | S2, 1, .a = SURVIVES}, {0}};
static const clause blocked[] = {{S0, 1, .a = BORN}, {S1, 1, .a = SURVIVES}, {S2, .to = 2}, {0}};
static const clause two_populations[] = {{S0, PARAM(TIE), .a = BORN, .b = BORN},
                                         {S0, 1, .a = BORN},
                                         {S0, 2, .b = BORN},
                                         {S1 | S2, SAME, .all = SURVIVES},
                                         {0}};
static const clause predators[] = {
    {S2, 2, .all = ACTIVE_COUNTS, .when = ON_ACTIVE},
    {S2, 0, .when = ON_ACTIVE},
    {S2, 2, .all = UNCROWDED},
    {S0, 2, .a = PREY_NEEDED, .b = HUNTERS_NEEDED},
    {S1, 2, .a = PREY_NEEDED, .b = HUNTERS_NEEDED, .when = IF_CONVERTING},
    {S0, 1, .a = BORN},
    {S1, 1, .a = ACTIVE_COUNTS, .when = ON_ACTIVE},
    {S1, 0, .when = ON_ACTIVE},
    {S1, 1, .a = SURVIVES},
    {0}};
static const clause uncounted_newborn[] = {
    {S0, 2, .a = BORN}, {S1, 1, .a = SURVIVES}, {S2, .to = 1}, {0}};
static const clause three_ages[] = {{S0, 1, .a = BORN},
                                    {S1, .to = 2},
                                    {S2, OLDER, .all = SURVIVES},
                                    {S3, SAME, .all = SURVIVES},
                                    {0}};
static const clause sixty_ages[] = {
    {S0, 1, .a = BORN}, {S1 | S2 | S3, OLDER, .all = SURVIVES}, {0}};
static const clause delayed_death[] = {
    {S0, 1, .a = BORN}, {S1 | S2, 1, .a = SURVIVES}, {S1, .to = 2}, {0}};

#define STAGE(title, start, kind, ink)                                                             \
    { title, start, kind, ink, 0 }
#define EMPTY STAGE("empty", 0, UNCOUNTED, BLACK)
#define LIVE STAGE("live", 1, KIND_A, WHITE)
#define PREY_AND_PREDATOR STAGE("prey", 1, KIND_A, WHITE), STAGE("predator", 2, KIND_B, ORANGE)

static const struct {
    const clause *clauses;
    stage_row stages[MOST_STAGES + 1];
} families[FAMILIES] = {
    [PLAIN] = {plain, {EMPTY, LIVE, STAGE("dying", 2, UNCOUNTED, BLUE)}},
    [JUST_DEAD] = {just_dead, {EMPTY, LIVE, STAGE("just dead", 2, UNCOUNTED, ORANGE)}},
    [NEWBORN] = {newborn, {EMPTY, LIVE, STAGE("newborn", 2, KIND_A, BLUE)}},
    [BLOCKED] = {blocked, {EMPTY, LIVE, STAGE("blocked", 2, UNCOUNTED, ORANGE)}},
    [RANDOM_BIRTHS] = {plain, {EMPTY, LIVE}},
    [TWO_POPULATIONS] = {two_populations,
                         {EMPTY, STAGE("first kind", 1, KIND_A, BLUE),
                          STAGE("second kind", 2, KIND_B, ORANGE)}},
    [PREDATORS] = {predators, {EMPTY, PREY_AND_PREDATOR}},
    [ACTIVE_GROUND] = {plain, {EMPTY, LIVE}},
    [UNCOUNTED_NEWBORN] = {uncounted_newborn, {EMPTY, LIVE, STAGE("newborn", 2, UNCOUNTED, BLUE)}},
    [THREE_AGES] = {three_ages,
                    {EMPTY, STAGE("new", 1, UNCOUNTED, BLUE), STAGE("live", 2, KIND_A, WHITE),
                     STAGE("old", PARAM(OLD), KIND_B, ORANGE)}},
    [SIXTY_AGES] = {sixty_ages,
                    {EMPTY, STAGE("young", 1, KIND_B, BLUE),
                     STAGE("adult", PARAM(ADULT), KIND_A, WHITE),
                     STAGE("old", PARAM(OLD), KIND_B, ORANGE)}},
    [DELAYED_DEATH] = {delayed_death, {EMPTY, LIVE, {"dying", 2, KIND_A, GREY, DYING_COUNT}}},
    [PREDATORS_ON_GROUND] = {predators, {EMPTY, PREY_AND_PREDATOR}},
};

static int value_of(const life_rule *rule, int number) {
    return number < 0 ? rule->param[-number] : number;
}

static int stage_of(const life_rule *rule, int state) {
    const stage_row *stages = families[rule->family].stages;
    int stage = 0;
    while (stages[stage + 1].name && value_of(rule, stages[stage + 1].first) <= state) stage++;
    return stage;
}

static const stage_row *row_of(const life_rule *rule, int state) {
    return &families[rule->family].stages[stage_of(rule, state)];
}

int list_stages(const life_rule *rule, life_stage *stages) {
    int count = 0;
    for (int state = 0; state < count_states(rule); state++) {
        const stage_row *row = row_of(rule, state);
        if (count == 0 || row->name != stages[count - 1].name)
            stages[count++] = (life_stage){row->name, inks[row->ink].name, state, state};
        stages[count - 1].last = state;
    }
    return count;
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)((1 - share) * (from >> shift & 0xFF) + share * (to >> shift & 0xFF))
                  << shift;
    return colour;
}

uint32_t colour_of(const life_rule *rule, int state, bool on_active_ground) {
    int states = count_states(rule);
    if (state >= states) return NO_SUCH_STATE;
    uint32_t colour = inks[row_of(rule, state)->ink].colour;
    if (rule->family == PLAIN && state > 2)
        return blend(colour, inks[BLACK].colour, 0.8 * (state - 2) / (states - 2));
    return on_active_ground ? blend(colour, ACTIVE_TINT, 0.25) : colour;
}

static bool passes(const life_rule *rule, count_test test, int count) {
    switch (test) {
    case BORN: return counts_have(&rule->born, count);
    case SURVIVES: return counts_have(&rule->survives, count);
    case ACTIVE_COUNTS: return counts_have(&rule->active, count);
    case UNCROWDED: return count <= rule->param[CROWD];
    case HUNTERS_NEEDED: return count == rule->param[HUNTERS];
    case PREY_NEEDED: return count == rule->param[PREY];
    default: return true;
    }
}

static int apply_clauses(const life_rule *rule, bool active, int state, int a, int b) {
    const bool holds[] = {
        [ALWAYS] = true, [ON_ACTIVE] = active, [IF_CONVERTING] = rule->param[CONVERT]};
    int stage = stage_of(rule, state);
    for (const clause *c = families[rule->family].clauses; c->from; c++) {
        if (!(c->from >> stage & 1) || !holds[c->when]) continue;
        if (!passes(rule, c->a, a) || !passes(rule, c->b, b) || !passes(rule, c->all, a + b))
            continue;
        if (c->to == OLDER) return (state + 1) % count_states(rule);
        return c->to == SAME ? state : value_of(rule, c->to);
    }
    return 0;
}

host_tables compile_rule(const life_rule *rule) {
    int states = count_states(rule), neighbours = count_neighbours(rule);
    const int weight_of[] = {[UNCOUNTED] = 0, [KIND_A] = 1, [KIND_B] = neighbours + 1};
    int heaviest = weight_of[counts_two_kinds(rule) ? KIND_B : KIND_A],
        sums = neighbours * heaviest + 1;
    host_tables tables = {.table = {.radius = rule->radius,
                                    .diamond = rule->diamond,
                                    .solid = rule->solid,
                                    .states = states,
                                    .sums = sums,
                                    .sums_fit_a_byte = (neighbours + 1) * heaviest <= UINT8_MAX,
                                    .born = (unsigned)rule->born.bits[0],
                                    .survives = (unsigned)rule->survives.bits[0]},
                          .weights = host_alloc((size_t)states, sizeof(uint16_t)),
                          .table_bytes = (size_t)((has_ground(rule) ? 2 : 1) * states * sums)};
    for (int state = 0; state < states; state++) {
        const stage_row *row = row_of(rule, state);
        if (!row->counted_if || rule->param[row->counted_if])
            tables.weights[state] = (uint16_t)weight_of[row->counted_as];
    }
    tables.next = host_alloc(tables.table_bytes, 1);
    for (int i = 0; i < (int)tables.table_bytes; i++) {
        int sum = i % sums, state = i / sums % states;
        tables.next[i] = (uint8_t)apply_clauses(rule, i / sums >= states, state,
                                                sum % weight_of[KIND_B], sum / weight_of[KIND_B]);
    }
    return tables;
}
