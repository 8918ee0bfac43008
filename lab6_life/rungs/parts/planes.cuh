/* Any rule on bit planes: the next states of 128 cells, from their counts of neighbours. */
#pragma once

#include "numbers.cuh"

/* Planes that the field lacks are zero. */
template <int PLANES>
__device__ inline Numbers<PLANES> load_planes(const Group *first, int planes, int groups) {
    Numbers<PLANES> states = {};
#pragma unroll
    for (int p = 0; p < PLANES; p++)
        if (p < planes) states.bit[p] = first[p * groups];
    return states;
}

template <int PLANES>
__device__ inline void store_planes(Group *first, int planes, int groups,
                                    const Numbers<PLANES> &states) {
#pragma unroll
    for (int p = 0; p < PLANES; p++)
        if (p < planes) first[p * groups] = states.bit[p];
}

enum CountSet { BORN_ON, SURVIVES_ON, ACTIVE_ON, COUNT_SETS };

__host__ __device__ inline const life_counts &counts_of(const life_rule &rule, CountSet set) {
    return set == BORN_ON ? rule.born : set == SURVIVES_ON ? rule.survives : rule.active;
}

/* In a rule of three states, plane 0 marks the cells in state 1, and plane 1 those in state 2. */
template <int PLANES> __device__ inline Numbers<PLANES> ones_and_twos(Group ones, Group twos) {
    Numbers<PLANES> states = {ones};
    if constexpr (PLANES > 1) states.bit[1] = twos;
    return states;
}

/* This is next_state of bytes.cuh, with masks in place of its branches. `has(set, counts)` says
 * where a count is in one of the rule's sets. */
template <int PLANES, int BITS, class Test>
__device__ __forceinline__ Numbers<PLANES>
next_states(life_family family, const life_rule &rule, const Numbers<PLANES> &state,
            const Numbers<BITS> &first, const Numbers<BITS> &all, const Group &ground, Test has) {
    const int *param = rule.param;
    Group born = has(BORN_ON, first);
    Numbers<BITS> for_survival = all;
    if (has_predators(family)) for_survival = first;
    Group survives = has(SURVIVES_ON, for_survival);
    if (has_ground(family)) survives = choose(ground, has(ACTIVE_ON, first), survives);
    Group one = state.at(0), two = state.at(1), empty = ~(one | two);
    auto three_states = ones_and_twos<PLANES>;
    auto older = [&](const Group &where) { return add<PLANES>(state, Numbers<1>{where}); };

    switch (family) {
    case JUST_DEAD: return three_states(choose(one, survives, born), one & ~survives);
    case NEWBORN: return three_states(~empty & survives, empty & born);
    case BLOCKED: return three_states(choose(one, survives, born) & ~two, two);
    case UNCOUNTED_NEWBORN: return three_states((one & survives) | two, empty & born);
    case DELAYED_DEATH: return three_states(choose(empty, born, survives), one & ~survives);
    case TWO_POPULATIONS: {
        Group rival = has(BORN_ON, subtract(all, first));
        Group first_wins = born & (~rival | everywhere(param[TIE] == 1));
        Group rival_wins = rival & (~born | everywhere(param[TIE] == 2));
        return three_states(choose(empty, first_wins, one & survives),
                            choose(empty, rival_wins, two & survives));
    }
    case PREDATORS:
    case PREDATORS_ON_GROUND: {
        Group stays = ~at_least(all, param[CROWD] + 1);
        if (has_ground(family)) stays = choose(ground, has(ACTIVE_ON, all), stays);
        Group hunted = equals(first, param[PREY]) & equals(all, param[PREY] + param[HUNTERS]) &
                       (empty | everywhere(param[CONVERT]));
        return three_states(choose(one, survives, born) & ~hunted & ~two,
                            choose(two, stays, hunted));
    }
    case THREE_AGES: {
        Group unborn = equals(state, 0), is_new = equals(state, 1);
        return keep_where(choose(unborn, born, is_new | survives),
                          older(~equals(state, param[OLD])));
    }
    case SIXTY_AGES:
        return keep_where(choose(equals(state, 0), born, survives & ~equals(state, param[DEATH])),
                          older(everywhere(true)));
    default:
        if (PLANES == 1) return {choose(one, survives, born)};
        Group moves_on = choose(equals(state, 0), born, ~(equals(state, 1) & survives));
        return keep_where(~(moves_on & equals(state, rule.states - 1)), older(moves_on));
    }
}
