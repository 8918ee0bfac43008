#pragma once

/* The largest least distance that anyone has found, or NaN past 100 points. */
double best_known(int points);
