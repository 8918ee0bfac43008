/* In place of Thrust's own. The checker follows one thread, even in a program built with OpenMP. */
#pragma once

#define THRUST_PRAGMA_OMP(directive)
