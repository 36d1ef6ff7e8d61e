#include "support/unit.h"

#include "verify/reference.h"

#include <math.h>
#include <string.h>

TEST(measurements_are_read_whole_through_their_maps)
{
    char text[] = "Time (ms);Height cm\n0;190\n250;\n500;67,5\n";
    const char *maps[] = {"t=time_ms/1000", "z=Height_cm/100"};
    FILE *stream = fmemopen(text, strlen(text), "r");
    Arena arena = {0};
    Error error;
    Reader *reader = reader_open_stream(stream, "drop.csv", &error);
    const Reference *reference = reference_create(&arena, reader, maps, 2, &error);
    int columns[2], row_count;
    assert_false(reference_require(reference, "x", &columns[0], &error));
    assert_contains(error.message, "--map 'x=FORMULA'");
    assert_true(reference_require(reference, "t", &columns[0], &error));
    assert_true(reference_require(reference, "z", &columns[1], &error));

    double *values[2];
    assert_true(reference_read_all(reference, columns, 2, values, &row_count, &error));
    assert_int_equal(row_count, 3);
    assert_exactly(values[0][1], 0.25);
    assert_true(isnan(values[1][1]));
    assert_exactly(values[1][2], 0.675);
    reader_close(reader);
    fclose(stream);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measurements_are_read_whole_through_their_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
