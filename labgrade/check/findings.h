/* What the compiler and the checker said, line by line. */
#pragma once

#include "trial.h"

void add_compiler_findings(outcome *result, const solution *source, const char *said);
void add_checker_findings(outcome *result, const solution *source, const trial_result *checked);

/* The finding that explains the others, in a few words and with its line. NULL without a fault. */
const char *describe_fault(const solution *source, const trial_result *checked);

/* The same, by its cause alone. */
const char *name_fault(const trial_result *checked);

bool has_cause(const trial_result *checked, const char *cause);

/* Whether the checker found a fault other than a read of what nothing wrote. */
bool has_fault_of_its_own(const trial_result *checked);
