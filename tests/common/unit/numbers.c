/* Random inputs, whole-number flags, medians and formatting. */
#include <stdlib.h>

#include "../../unit.h"
#include "array.h"
#include "flags.h"
#include "host.h"
#include "text.h"

TEST(random_values_are_the_published_ones) {
    assert_true(random_bits(1, 0, 0) == 0x5e41ab087439611e);
    assert_true(random_bits(1, 0, 1) == 0xf18d6ce93d6cf1ee);
    assert_true(random_bits(1, 0, 2) == 0xb95f66d327e8d78);
    float values[3];
    random_fill(values, 3, 1, 1, (lab_range){-5, 5});
    assert_true(values[0] == -0.330336988F && values[1] == -4.65668964F &&
                values[2] == -4.54030132F);
}

TEST(whole_numbers_do_not_wrap) {
    uint64_t value;
    assert_string_equal(parse_whole("2^63:", &value), ":");
    assert_true(value == UINT64_C(1) << 63);
    assert_null(parse_whole("2^64", &value));
    assert_null(parse_whole("18446744073709551616", &value));
    assert_null(parse_whole("-1", &value));
}

TEST(the_median_ignores_outliers) {
    assert_true(median((double[]){900, 1, 2}, 3) == 2);
    assert_true(median((double[]){4, 900, 1, 2}, 4) == 3);
}

TEST(figures_have_three_digits) {
    assert_string_equal(format_figure(0.012345).text, "0.0123");
    assert_string_equal(format_figure(9.9999).text, "10.0");
    assert_string_equal(format_figure(12345.6).text, "12346");
    assert_string_equal(format_bytes(3 << 20).text, "3145728 bytes (3.00 MiB)");
}

TEST(text_stays_text) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    put_json_string(out, "\"\\\n\xFF");
    put_html(out, "<&\xC3\xA9");
    text_close(out);
    assert_string_equal(text, "\"\\u0022\\u005c\\u000a\xEF\xBF\xBD\"&#60;&#38;\xC3\xA9");
    free(text);
}

TEST(a_byte_is_never_nan_even_in_a_result) {
    char text[] = "1 nan\n2 3\n";
    FILE *file = fmemopen(text, strlen(text), "r");
    lab_array array;
    lab_error error;
    assert_false(
        array_read_from(file, "t", (array_request){ARRAY_U8, WANT_ANY, true}, &array, &error));
    assert_contains(error.message, "not finite");
    fclose(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_values_are_the_published_ones),
                                       cmocka_unit_test(whole_numbers_do_not_wrap),
                                       cmocka_unit_test(the_median_ignores_outliers),
                                       cmocka_unit_test(figures_have_three_digits),
                                       cmocka_unit_test(text_stays_text),
                                       cmocka_unit_test(a_byte_is_never_nan_even_in_a_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
