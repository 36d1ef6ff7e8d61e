#include "support/unit.h"

#include "table/reference.h"

#include <string.h>

TEST(measurements_are_read_through_their_maps)
{
    char text[] = "Time (ms);Height cm\n0;190\n250;\n500;67,5\n";
    const char *maps[] = {"t=time_ms/1000", "z=Height_cm/100"};
    FILE *stream = fmemopen(text, strlen(text), "r");
    Arena arena = {0};
    Error error;
    Reader *reader = reader_open_stream(stream, "drop.csv", FOR_COMPARING, &error);
    const Reference *reference = reference_create(&arena, reader, maps, 2, &error);
    int columns[2];
    assert_false(reference_require(reference, "x", &columns[0], &error));
    assert_contains(error.message, "--map 'x=FORMULA'");
    assert_true(reference_require(reference, "t", &columns[0], &error));
    assert_true(reference_require(reference, "z", &columns[1], &error));

    const double times[] = {0, 0.25, 0.5};
    Cell heights[3];
    for (int row = 0; row < 3; row++) {
        double time;
        assert_int_equal(reader_next(reader, &error), READ_ROW);
        assert_true(reference_number(reference, columns[0], &time, &error));
        assert_exactly(time, times[row]);
        assert_true(reference_cell(reference, columns[1], &heights[row], &error));
    }
    assert_string_equal(heights[1].text, "");
    assert_exactly(heights[2].number, 0.675);
    reader_close(reader);
    fclose(stream);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measurements_are_read_through_their_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
