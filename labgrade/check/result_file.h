/* A result that the student's own program made, judged by the lab's --verify. */
#pragma once

#include "check.h"

outcome check_result_file(const lab_task *given, const check_setup *setup, handed_files handed);
