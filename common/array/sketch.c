#include <math.h>

#include "array.h"

sketch array_sketch(const lab_array *array) {
    sketch made = {.is_known = true};
    size_t count = array_count(array);
    for (size_t part = 0, i = 0; part < SKETCH_VALUES; part++) {
        for (; i * SKETCH_VALUES < (part + 1) * count; i++) {
            double size = fabs(array_get(array, i));
            made.sums[part] += size < 1e290 ? size : 1e290; /* so that it stays finite */
        }
    }
    return made;
}
