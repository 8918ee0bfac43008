/* Each family of variants as data: its stages of life, which of them are counted, and the clauses
 * of its transition. From these come the kernels' tables, the colours and the legend. */
#pragma once

#include "../../rungs/life.h"
#include "../../rungs/rule.h"

enum { MOST_STAGES = 4 };

/* The states from `first` to `last`. */
typedef struct {
    const char *name, *colour_name;
    int first, last;
} life_stage;

/* Returns how many there are. The first is the empty state. */
int list_stages(const life_rule *rule, life_stage *stages);

/* As 0xRRGGBB. Any byte has a colour, so that a faulty kernel's work can be seen. */
uint32_t colour_of(const life_rule *rule, int state, bool on_active_ground);

/* The table, with its tables in host memory. The caller frees both. */
typedef struct {
    life_table table;
    uint16_t *weights;
    uint8_t *next;
    size_t table_bytes;
} host_tables;

host_tables compile_rule(const life_rule *rule);
