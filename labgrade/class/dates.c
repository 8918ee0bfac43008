#include "dates.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "names.h"
#include "table.h"

enum { MOST_GROUPS = 9, LONGEST_TIME = 100 };

/* Whether `pattern` occurs in the text. Its groups are then in `groups`, and it is blanked out. */
static bool take(char *text, const char *pattern, const char **groups) {
    regex_t form;
    regmatch_t found[MOST_GROUPS];
    if (regcomp(&form, pattern, REG_EXTENDED | REG_ICASE) != 0) die(EXIT_CANNOT, "out of memory.");
    bool occurs = regexec(&form, text, MOST_GROUPS, found, 0) == 0;
    regfree(&form);
    if (!occurs) return false;
    for (int i = 0; i < MOST_GROUPS; i++)
        groups[i] = found[i].rm_so < 0 ? ""
                                       : textf("%.*s", (int)(found[i].rm_eo - found[i].rm_so),
                                               text + found[i].rm_so);
    memset(text + found->rm_so, ' ', (size_t)(found->rm_eo - found->rm_so));
    return true;
}

static int whole(const char *digits) { return (int)strtol(digits, NULL, 10); }

/* From 1, or 0. Where a weekday begins like a month, as mardi does, the month comes later. */
static int month_in(const char *text) {
    static const char *const starts[12] = {
        "jan jän ene янв", "feb fév фев",  "mar mär мар",  "apr avr abr апр",
        "may mai мая маи", "jun juin июн", "jul juil июл", "aug aoû ago авг",
        "sep сен",         "oct okt окт",  "nov ноя",      "dec dez déc dic дек"};
    int month = 0;
    for (const char *const *word = parts_of(text, " ,.-0123456789"); *word; word++)
        for (int i = 0; i < 12; i++)
            for (const char *const *start = parts_of(starts[i], " "); *start; start++)
                if (strncmp(arena_keep(squashed(*word)), *start, strlen(*start)) == 0)
                    month = i + 1;
    return month;
}

static const char *take_date(char *text, struct tm *time) {
    const char *part[MOST_GROUPS];
    int year, month, day;
    if (take(text, "\\<([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})T?", part)) {
        year = whole(part[1]), month = whole(part[2]), day = whole(part[3]);
    } else if (take(text, "\\<([0-9]{1,2})([-/.])([0-9]{1,2})[-/.](20)?([0-9]{2})\\>", part)) {
        day = whole(part[1]), month = whole(part[3]), year = 2000 + whole(part[5]);
        if (*part[2] != '.' && day <= 12 && month <= 12 && day != month)
            return "its day and its month could be either way round";
        if (*part[2] != '.' && month > 12) day = month, month = whole(part[1]);
    } else {
        month = month_in(text);
        year = take(text, "\\<[0-9]{4}\\>", part) ? whole(part[0]) : 0;
        day = take(text, "\\<[0-9]{1,2}", part) ? whole(part[0]) : 0;
    }
    time->tm_year = year - 1900, time->tm_mon = month - 1, time->tm_mday = day;
    return year > 1970 && year < 2200 && month && day ? NULL : "it has no year, month and day";
}

static const char *take_zone(char *text, const char **zone) {
    const char *part[MOST_GROUPS];
    if (take(text, "[A-Z]+(/[A-Z_-]+)+ *$", part)) {
        *zone = trimmed(part[0], strlen(part[0]));
        return exists(textf("/usr/share/zoneinfo/%s", *zone)) ? NULL
                                                              : "this machine has no such zone";
    }
    if (strchr(text, ':') && take(text, "(UTC|GMT)?([-+])([01]?[0-9]):?([0-5][0-9])? *$", part))
        /* TZ counts hours west. */
        *zone = textf("<%s%02d%02d>%s%d:%02d", part[2], whole(part[3]), whole(part[4]),
                      *part[2] == '+' ? "-" : "+", whole(part[3]), whole(part[4]));
    else if (take(text, "(\\<UTC|\\<GMT|Z) *$", part)) *zone = "UTC0";
    return NULL;
}

static void use_zone(const char *zone) {
    if (setenv("TZ", zone ? zone : "UTC0", 1) != 0) die(EXIT_CANNOT, "out of memory.");
    tzset();
}

const char *read_moment(const char *given, const char *zone, moment *into) {
    if (strlen(given) > LONGEST_TIME) return "it is too long";
    char *text = textf("%s", given);
    const char *why = take_zone(text, &zone), *part[MOST_GROUPS];
    if (why) return why;
    const char *with_clock = textf("%s", text);
    struct tm time = {.tm_hour = 23, .tm_min = 59, .tm_isdst = -1};
    if (take(text,
             "([0-9]{1,2}):([0-5][0-9])(:([0-5][0-9])(\\.[0-9]+)?)?[ \u202F]?(([AP])\\.? "
             "?M\\>\\.?)?",
             part)) {
        int hour = whole(part[1]);
        if (hour > (*part[7] ? 12 : 23)) return "there is no such hour";
        time.tm_hour = *part[7] ? hour % 12 + 12 * (strchr("pP", *part[7]) != NULL) : hour;
        time.tm_min = whole(part[2]), time.tm_sec = whole(part[4]);
        const char *rest = text + (strstr(with_clock, part[0]) - with_clock);
        if (rest[strspn(rest, " ,")]) return "a zone must be like Europe/Berlin, +02:00 or UTC";
    }
    if ((why = take_date(text, &time))) return why;
    if (strpbrk(text, "0123456789")) return "it has a number too many";
    if (!zone) return "it names no zone, such as Europe/Berlin, +02:00 or UTC";
    struct tm written = time;
    use_zone(zone);
    *into = (moment){mktime(&time), zone};
    return time.tm_mday == written.tm_mday && time.tm_mon == written.tm_mon
               ? NULL
               : "there is no such day";
}

const char *format_moment(int64_t seconds, const char *zone) {
    char text[64] = "";
    struct tm time;
    use_zone(zone);
    if (localtime_r(&(time_t){seconds}, &time))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M %z", &time);
    return textf("%s", text);
}

static const struct {
    const char *name;
    int seconds;
} units[] = {{"day", DAY}, {"hour", HOUR}, {"minute", MINUTE}};

double read_duration(const char *text) {
    const char *part[MOST_GROUPS];
    if (take(textf("%s", text), "^\\+?([0-9]{1,4}([.,][0-9]+)?) *(day|hour|minute)s?$", part))
        for (size_t i = 0; i < sizeof units / sizeof *units; i++)
            if (strcasecmp(part[3], units[i].name) == 0)
                return number_in(part[1]) * units[i].seconds;
    return NAN;
}

int64_t days_after(moment start, int days) {
    struct tm time;
    use_zone(start.zone);
    if (!days || !localtime_r(&(time_t){start.seconds}, &time)) return start.seconds;
    time.tm_mday += days, time.tm_isdst = -1;
    return mktime(&time);
}

const char *format_duration(int64_t seconds) {
    const char *text = "";
    for (size_t i = 0; i < sizeof units / sizeof *units; seconds %= units[i++].seconds) {
        int count = (int)(seconds / units[i].seconds);
        if (count) text = textf("%s %d %s%s", text, count, units[i].name, count == 1 ? "" : "s");
    }
    return *text ? text + 1 : "under a minute";
}
