/* Many programs include the driver API's header, and use only the runtime. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
