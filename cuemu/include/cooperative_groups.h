#pragma once

#include <cuemu/groups.h>
