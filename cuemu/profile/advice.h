/* What to try on the line that costs most. */
#pragma once

#include "model.h"

namespace cuemu {

/* `limit` is that of the line's kernel. */
std::string advice_for(const Line &line, Limit limit);

} // namespace cuemu
