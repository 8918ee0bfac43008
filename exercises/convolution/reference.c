static int inside(int i, int size) { return i < 0 ? 0 : i < size ? i : size - 1; }

void reference(int width, int height, const float image[height][width],
               const float filter[2 * RADIUS + 1][2 * RADIUS + 1], float result[height][width]) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double sum = 0;
            for (int dy = -RADIUS; dy <= RADIUS; dy++)
                for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                    int row = inside(y + dy, height), col = inside(x + dx, width);
                    if (CLAMPS || (row == y + dy && col == x + dx))
                        sum += image[row][col] * filter[dy + RADIUS][dx + RADIUS];
                }
            result[y][x] = (float)sum;
        }
}
