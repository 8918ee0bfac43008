/* Rungs 1 to 3 once more, with `real` standing for double. */
#define IN_DOUBLE

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "1_two_pass.cu"
#include "2_textbook.cu"
#include "3_in_place.cu"
/* NOLINTEND(bugprone-suspicious-include) */
