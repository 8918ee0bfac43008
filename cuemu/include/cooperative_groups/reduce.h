#pragma once

#include <cuemu/collectives.h>
