/* Measurements of the machine. Each adds checked runs to the record. */
#pragma once

#include "lab.h"

void sample_bandwidth(const lab_session *lab, lab_record *record);
void sample_latency(lab_record *record);
