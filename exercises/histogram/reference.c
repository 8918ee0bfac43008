#include <stdint.h>
#include <stdlib.h>

/* Low values are commoner, so that threads meet in a bin, and the largest differs each time. */
void inputs(int n, uint8_t values[n]) {
    int top = 128 + rand() % 129;
    for (int i = 0; i < n; i++) values[i] = (uint8_t)(rand() % top * (rand() % top + 1) / top);
}

void reference(int n, const uint8_t values[n], unsigned bins[BINS], unsigned largest[1]) {
    for (int i = 0; i < n; i++) {
        bins[values[i] * BINS / 256]++;
        if (values[i] > largest[0]) largest[0] = values[i];
    }
}
