/* Lab 6's part of a result record. */
#pragma once

#include "check/verdict.h"
#include "record.h"

void describe_problem(const life_problem *problem, const life_choices *choices, lab_record *record);
void describe_answer(const life_answer *answer, lab_record *record);
void describe_picture(const life_rule *rule, const life_field *field, const char *whose,
                      lab_record *record);
