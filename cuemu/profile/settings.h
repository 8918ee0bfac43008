/* What is wanted of the profile, beyond the table of --profile. */
#pragma once

#include "../../common/card.h"

typedef struct {
    int estimate; /* print the estimates */
    int sample;   /* run only the blocks that they follow */
    int page;     /* gather what the pictures need */
    card_description card;
} cuemu_profile_settings;
