/* The right answer, in plain C. A student's solve has the same parameters, in the same order.
 * A const array is an input, which is random unless a function `inputs` fills it. Any other array
 * is an output. The trials set each number, as in --n 1000. */
void reference(int n, const float x[n], float y[n]) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = i - RADIUS; k <= i + RADIUS; k++)
            if (k >= 0 && k < n) sum += x[k];
        y[i] = (float)(sum / (2 * RADIUS + 1));
    }
}
