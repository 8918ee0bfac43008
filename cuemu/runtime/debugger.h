/* What the runtime does for gdb. docs/debugger.md is the manual, and cuemu/start.gdb the other
 * side. */
#pragma once

namespace cuemu {

/* Whether gdb was attached when this was first asked. */
bool is_debugged();

/* `instruction` is in the user's line that the debugger should show, or null. */
void stop_at_fault(const void *instruction);

} // namespace cuemu
