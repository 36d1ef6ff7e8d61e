#include "support/unit.h"

#include "base/number.h"
#include "table/reader.h"

#include <stdlib.h>
#include <string.h>

/* Columns t and z as "t:z t:z ", or else the error's message. */
static Error transcribe(char *text, size_t size)
{
    Error result = {0};
    Buffer pairs = {0};
    FILE *stream = fmemopen(text, size, "r");
    Reader *reader = reader_open_stream(stream, "in.csv", FOR_COMPARING, &result);
    int t_column, z_column;
    if (reader && reader_require(reader, "t", &t_column, &result) &&
        reader_require(reader, "z", &z_column, &result)) {
        double t, z;
        while (reader_next(reader, &result) == READ_ROW &&
               reader_number(reader, t_column, &t, &result) &&
               reader_number(reader, z_column, &z, &result))
            buffer_format(&pairs, "%s:%s ", number_text(t).text, number_text(z).text);
    }
    if (result.kind == ERROR_NONE && pairs.size)
        snprintf(result.message, sizeof result.message, "%s", pairs.bytes);
    reader_close(reader);
    fclose(stream);
    buffer_free(&pairs);
    return result;
}

static Error outcome(const char *text)
{
    char *copy = strdup(text);
    Error result = transcribe(copy, strlen(copy));
    free(copy);
    return result;
}

TEST(everyday_forms_read_alike)
{
    const char *forms[] = {
        "t,z\n0.5,1.25\n1,-2\n",
        "t,z\n0.5,1.25\n1,-2",
        "t,z\n.5,1.25\n1.,\u22122\n",
        "\xef\xbb\xbf\"t\",\"z\"\r\n\"0.5\",\" 1.25 \"\r\n1,-2\r\n",
        "t,z\r0.5,1.25\r1,-2\r",
        "\n\n T , Z \n\n0.5, 1.25\n,\n  \n+1 ,-2E0\n,,\n",
        "t\tz\n0.5\t1.25\n1\t-2\n",
        "t\tz\n0,5\t1,250\n1\t-2\n",
        "t;z\n0,5;1,25\n1;-2\n",
        "Bench log,\nOperator,Ann\nt,z\n0.5,1.25\n1,-2\n",
        "Operator,Ann,,\nt,z,,\n0.5,1.25,,\n1,-2,,\n",
        "sep=;\nt;z;\n0.5;1.25;\n1;-2;\n",
        "t,z\n\"0,5\",\"1,25\"\n1,-2\n",
        "Drop of a 5\" ball, hall B, third try\n2024\nMass,2.5\n\nt,z\n0.5,1.25\n1,-2\n",
        "Operator;Ann;\nMass;2,5;\nt;note, if any;z\n0,5;a, b;1,25\n1;;-2\n",
        ",z,t,note\n0,1.25,0.5,\"two\nlines\"\n1,-2,1\n",
        "t z\n0.5   1.25\n\t1 -2\n",
        "# Drop, of a \"ball\n# t,z\n# start\n0.5,1.25\n; 0.7,9\n#0.8,9\n1,-2\n# end",
        "# a,b\nt,z\n0.5,1.25\n1,-2\n",
        "Title\n# t z\n# s m\n0.5 1.25\n1 -2\n",
        "; note\nt;z\n0,5;1,25\n; another\n1;-2\n",
        "name,t,z\n#1,0.5,1.25\n# note\nb,1,-2\n",
        "x;t;z\n;0,5;1,25\n3;1;-2\n",
        "x,t,z\n#N/A,0.5,1.25\n3,1,-2\n",
        "t\u200b,\ufeffz\u00a0,T,T\n0.5,1.25,0,0\n1,-2,0,0\n",
        "----------\n   t  x     z\n---- -- -----\n 0.5     1.25\n   1  7    -2\n",
        NULL};
    for (const char **form = forms; *form; form++)
        assert_string_equal(outcome(*form).message, "0.5:1.25 1:-2 ");
}

TEST(an_exact_name_wins_over_another_letter_case)
{
    assert_string_equal(outcome("T,t,z\n288,1,2\n").message, "1:2 ");
}

TEST(a_doubtful_mark_follows_the_rest_of_the_file)
{
    assert_string_equal(outcome("t;z\n1;1,250\n").message, "1:1.25 ");
    assert_contains(outcome("t;z\n1;1.250\n").message, "line 2: \"1.250\" could have a decimal");
    assert_string_equal(outcome("t;z;x\n1;1.250;0.5\n").message, "1:1.25 ");
    assert_contains(outcome("t;z;x\n1;1.250;0,5\n").message, "\"1.250\" is in doubt");
    assert_contains(outcome("t,z\n1,\"1,250\"\n2,0.5\n").message, "\"1,250\" is in doubt");
    assert_contains(outcome("t\tz\n1\t1,250\n").message, "decimal comma or a thousands");
}

TEST(errors_name_the_place_and_the_cause)
{
    const char *cases[][2] = {
        {" \n", "in.csv: the file is empty"},
        {"1,2\n3,4\n", "there is no header, so the columns are \"c1\", \"c2\""},
        {"t,height\n1,2\n", "no column \"z\"; the header, on line 1, has \"t\", \"height\""},
        {"t|z\n1|2\n", "separate the fields with commas"},
        {"t,0,5\n1,2,3\n", "no first row that is surely data"},
        {"t z x\n0.5 10 3\n1.25 20\n", "line 3: 2 fields under a header of 3"},
        {"t,z\ns,m\n1,2\n", "line 2, column \"t\": \"s\" is not a number"},
        {"Title\nt,z\nNA,NA\n1,2\n", "line 3, column \"t\": \"NA\" is a gap"},
        {"Run 7, hall B\nt,z\n1,2\n", "if that is a title, remove it"},
        {"-1,2\nt,z\n1,2\n", "line 1 looks like data, but the first row of names is line 2"},
        {"1,2\nn/a,n/a\n3,4\n", "line 1 looks like data"},
        {"t,z,z\n1,2,3\n", "line 1: columns 2 and 3 are both \"z\""},
        {"Title\r\n\r\nt,z\r\n1,2\r\n\r\n2,3 m\r\n",
         "line 6, column \"z\": \"3 m\" is not a number"},
        {"t,z,note\n1,2,\"a\nb\"\n2,0x10\n", "line 4, column \"z\": \"0x10\" is not a number"},
        {"t,z\n1,\n2,3\n", "line 2, column \"z\": the field is empty"},
        {"t,z\n1,\nt,z\n2,3\n", "line 2, column \"z\": the field is empty"},
        {"t,z\n1,1e999\n", "not a finite number"},
        {"t,z\n1,nan\n", "not a finite number"},
        {"t,z\n0,5,1,25\n", "line 2: 4 fields under a header of 2 (line 1); with decimal commas"},
        {"t,z,x\n1,2,3\n2,3\n", "line 3: 2 fields under a header of 3"},
        {"t,z\n1,2\n2,3\"\n", "line 3: field 2 has a stray quote"},
        {"t,z\n1,2\n2,\"3\n4,5\n", "line 3: a quote is never closed"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++)
        assert_contains(outcome(cases[index][0]).message, cases[index][1]);
}

TEST(other_encodings_are_named)
{
    char marked[] = "\xff\xfet\0,\0z\0", unmarked[] = "\0t\0,\0z", archive[] = "PK\3\4\0\0";
    assert_contains(transcribe(marked, sizeof marked - 1).message, "UTF-16");
    assert_contains(transcribe(unmarked, sizeof unmarked - 1).message, "UTF-16");
    assert_contains(transcribe(archive, sizeof archive - 1).message, "spreadsheet");
}

static Error outcome_with_note(int length)
{
    Buffer text = {0};
    buffer_format(&text, "t,z,note\n1,2,\n3,4,%0*d\n5,6,\n", length, 0);
    Error result = transcribe(text.bytes, text.size);
    buffer_free(&text);
    return result;
}

TEST(a_field_may_have_one_mebibyte)
{
    assert_string_equal(outcome_with_note(1 << 20).message, "1:2 3:4 5:6 ");
    assert_contains(outcome_with_note((1 << 20) + 1).message, "line 3: a field is over 1 MiB");
    assert_contains(outcome_with_note(3 << 20).message, "line 3: a field is over 1 MiB");
}

TEST(lines_are_counted_across_reads)
{
    Buffer text = {0};
    buffer_format(&text, "t,z\r\n");
    for (int row = 0; row < 100000; row++)
        buffer_append(&text, "1,2\r\n", 5);
    buffer_format(&text, "1,oops\r\n");
    assert_contains(transcribe(text.bytes, text.size).message, "line 100002,");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyday_forms_read_alike),
        cmocka_unit_test(an_exact_name_wins_over_another_letter_case),
        cmocka_unit_test(a_doubtful_mark_follows_the_rest_of_the_file),
        cmocka_unit_test(errors_name_the_place_and_the_cause),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(a_field_may_have_one_mebibyte),
        cmocka_unit_test(lines_are_counted_across_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
