#include "number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "text.h"

enum { MAX_NUMBER_LENGTH = 512 }; /* %f prints the largest double in 316 characters */

/* strtod and printf follow the locale, which a window toolkit may have changed. */
locale_t enter_c_locale(void) {
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c) die(EXIT_CANNOT, "out of memory.");
    return uselocale(c);
}

void leave_c_locale(locale_t previous) { freelocale(uselocale(previous)); }

static bool is_non_finite(const char *word) {
    if (strncasecmp(word, "nan(", 4) == 0 || strncmp(word, "1.#", 3) == 0) return true;
    return !strcasecmp(word, "nan") || !strcasecmp(word, "inf") || !strcasecmp(word, "infinity");
}

/* Accepts a decimal point or comma, and Fortran's 1.5D+03. */
static bool scan(const char *word, array_digits *digits) {
    const char *at = word + (*word == '+' || *word == '-');
    *digits = (array_digits){0};
    bool starts_plainly = *at >= '0' && *at <= '9' && strncmp(at, "1.#", 3) != 0;
    if (!starts_plainly && is_non_finite(at)) return true;
    bool any = false, in_fraction = false;
    int significant = 0, last_place = 0;
    for (;; at++) {
        if (*at >= '0' && *at <= '9') {
            any = true;
            significant += significant || *at != '0';
            last_place -= in_fraction;
        } else if ((*at == '.' || *at == ',') && !in_fraction) {
            in_fraction = true;
        } else {
            break;
        }
    }
    *digits = (array_digits){significant, last_place};
    if (any && *at && strchr("eEdD", *at)) {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if (!isdigit((unsigned char)*exponent)) return false;
        digits->last_place += (int)fmax(-9999, fmin(9999, (double)strtol(at + 1, NULL, 10)));
        at = exponent + strspn(exponent, DIGITS);
    }
    return any && !*at && at - word < MAX_NUMBER_LENGTH;
}

bool is_number(const char *word) {
    array_digits unused;
    return scan(word, &unused);
}

bool is_whole(const char *word, double *value) {
    if (!*word || word[strspn(word, DIGITS)]) return false;
    *value = strtod(word, NULL);
    return true;
}

const char *value_objection(const reader *r, double value) {
    if (r->request.allow_non_finite && r->array->type != ARRAY_U8) return NULL;
    if (!isfinite(value)) return "is not finite";
    if (r->array->type == ARRAY_U8 && (value < 0 || value > UINT8_MAX || value != floor(value)))
        return "is not a whole number from 0 to 255";
    return r->array->type == ARRAY_F32 && isinf((float)value) ? "is too large for float32" : NULL;
}

static bool refuse(reader *r, const char *word) {
    const char *hint = "";
    size_t length = strlen(word);
    bool numeric_start = strspn(word, "+-.," DIGITS) > 0;
    if (strcmp(word, "...") == 0) hint = ": the array was printed with its middle left out";
    else if (numeric_start && strchr("ij", word[length - 1])) hint = ": complex values are refused";
    else if (numeric_start && strspn(word, "+-.,' " DIGITS) == length)
        hint = ". Write one number a cell, without thousands separators";
    return reader_fail(r, "'%s' is not a number%s", format_excerpt(word).text, hint);
}

/* Up to 15 digits are exact in a double, and so is a power of ten up to 10^22. One multiplication
 * or division then rounds just as strtod would, and much sooner. */
static bool convert_short(const char *word, array_digits digits, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (digits.significant < 1 || digits.significant > 15 || abs(digits.last_place) > 22)
        return false;
    int64_t whole = 0;
    for (const char *at = word; *at && *at <= '9'; at++)
        if (*at >= '0') whole = 10 * whole + (*at - '0');
    double size = (double)whole, power = powers[abs(digits.last_place)];
    *value = (*word == '-' ? -1 : 1) * (digits.last_place < 0 ? size / power : size * power);
    return true;
}

static double convert(const char *word, array_type type) {
    char plain[MAX_NUMBER_LENGTH];
    size_t length = 0;
    for (; word[length] && length + 1 < sizeof plain; length++) {
        char c = word[length];
        plain[length] = (char)(c == ',' ? '.' : c == 'd' || c == 'D' ? 'e' : c);
    }
    plain[length] = '\0';

    /* Rounding to double and then to float can differ from rounding once. */
    double value = type == ARRAY_F32 ? strtof(plain, NULL) : strtod(plain, NULL);
    return strchr(plain, '#') ? NAN : isinf(value) ? strtod(plain, NULL) : value;
}

void refine_digits(array_digits *finest, array_digits other) {
    if (!other.significant) return;
    if (!finest->significant || other.last_place < finest->last_place)
        finest->last_place = other.last_place;
    if (other.significant > finest->significant) finest->significant = other.significant;
}

bool read_number(reader *r, const char *word, double *value, array_digits *finest) {
    array_digits digits;
    if (!scan(word, &digits)) return refuse(r, word);
    array_type type = r->array->type;
    if (type == ARRAY_F32 || !convert_short(word, digits, value)) *value = convert(word, type);
    const char *objection = value_objection(r, *value);
    if (objection) return reader_fail(r, "'%s' %s", format_excerpt(word).text, objection);
    if (digits.significant < 1) digits.significant = 1;
    if (isfinite(*value)) refine_digits(finest, digits);
    return true;
}
