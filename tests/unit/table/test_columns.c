#include "support/unit.h"

#include "table/columns.h"
#include "table/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TEST(named_columns_come_in_the_order_asked)
{
    char path[] = "/tmp/trajsim-columns-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs("A title, as wide as, the header\nMach,note,CD\n", file);
    for (int row = 0; row < 100; row++)
        fprintf(file, "%d,text,%d.5\n", row, 2 * row);
    fclose(file);

    Arena arena = {0};
    Error error;
    const char *names[] = {"cd", "mach"};
    double *columns[2];
    int row_count;
    assert_true(columns_read(&arena, path, names, 2, columns, &row_count, &error));
    assert_int_equal(row_count, 100);
    for (int row = 0; row < row_count; row++) {
        assert_exactly(columns[0][row], 2 * row + 0.5);
        assert_exactly(columns[1][row], row);
    }
    unlink(path);
    assert_false(columns_read(&arena, path, names, 2, columns, &row_count, &error));
    assert_contains(error.message, "cannot read: No such file");
    arena_free(&arena);
}

TEST(a_field_is_quoted_only_where_csv_needs_it)
{
    Arena arena = {0};
    assert_string_equal(field_quote(&arena, "tennis ball.3"), "tennis ball.3");
    assert_string_equal(field_quote(&arena, "a,b"), "\"a,b\"");
    assert_string_equal(field_quote(&arena, "5\" shot"), "\"5\"\" shot\"");
    assert_string_equal(field_quote(&arena, "ball "), "\"ball \"");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_columns_come_in_the_order_asked),
        cmocka_unit_test(a_field_is_quoted_only_where_csv_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
