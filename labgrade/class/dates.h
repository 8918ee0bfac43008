/* Times as people, spreadsheets and platforms write them. docs/files.md has the grammar. */
#pragma once

#include <stdint.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

typedef struct {
    int64_t seconds;  /* since 1970, or 0 if the time is not known */
    const char *zone; /* as TZ has it, or NULL */
} moment;

/* Returns why the text is no time, or NULL. `zone` is for a text that names none, and may be NULL.
 * A date alone is the end of that day. */
const char *read_moment(const char *given, const char *zone, moment *into);

/* "2026-10-15 23:59 +0200", in UTC if the zone is NULL. */
const char *format_moment(int64_t seconds, const char *zone);

/* The same time on the clock, though the clocks may change in between. */
int64_t days_after(moment start, int days);

/* "3 days", "12 hours" or "30 minutes" in seconds, or NaN. */
double read_duration(const char *text);
const char *format_duration(int64_t seconds);
