/* The stages that a student's source goes through. */
#pragma once

#include "check.h"

outcome check_source(const lab_task *task, const check_setup *setup, handed_files handed);
