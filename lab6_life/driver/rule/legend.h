/* What each variant calls its states, and their colours. */
#pragma once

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
