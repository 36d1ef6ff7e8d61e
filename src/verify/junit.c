#include "verify/junit.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void put_escaped(const char *text, size_t size, Buffer *xml)
{
    for (const char *end = text + size; text < end;) {
        bool is_control = (unsigned char)*text < ' ' && *text != '\n';
        int length = is_control ? 0 : text_xml_character_length(text);
        if (strchr("<>&\"", *text))
            buffer_format(xml, "&#%d;", *text);
        else if (length)
            buffer_append(xml, text, length);
        else
            buffer_format(xml, "&#xfffd;");
        text += length ? length : 1;
    }
}

static void put_case(const JunitCase *test, Buffer *xml)
{
    buffer_format(xml, "    <testcase classname=\"trajsim\" name=\"");
    put_escaped(test->name, strlen(test->name), xml);
    buffer_format(xml, "\" time=\"%.3f\"", test->seconds);
    if (test->result == CASE_PASSED) {
        buffer_format(xml, "/>\n");
        return;
    }
    const char *element = test->result == CASE_FAILED ? "failure" : "error";
    buffer_format(xml, ">\n      <%s message=\"", element);
    put_escaped(test->text, strcspn(test->text, "\n"), xml);
    buffer_format(xml, "\">");
    put_escaped(test->text, strlen(test->text), xml);
    buffer_format(xml, "</%s>\n    </testcase>\n", element);
}

void junit_write(const JunitCase *cases, int count, Buffer *xml)
{
    int totals[CASE_IN_ERROR + 1] = {0};
    double seconds = 0;
    for (int index = 0; index < count; index++) {
        totals[cases[index].result]++;
        seconds += cases[index].seconds;
    }
    buffer_format(xml,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "  <testsuite name=\"trajsim\" tests=\"%d\" failures=\"%d\" errors=\"%d\" "
                  "time=\"%.3f\">\n",
                  count, totals[CASE_FAILED], totals[CASE_IN_ERROR], seconds);
    for (int index = 0; index < count; index++)
        put_case(&cases[index], xml);
    buffer_format(xml, "  </testsuite>\n</testsuites>\n");
}

/* Past the byte-order mark, the declaration and any comments. */
static const char *first_element(const char *text)
{
    text += text_starts_with(text, TEXT_BYTE_ORDER_MARK) ? strlen(TEXT_BYTE_ORDER_MARK) : 0;
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *closing = text_starts_with(text, "<?") ? "?>" : "-->";
        const char *end = strstr(text, closing);
        if (!end || !(text_starts_with(text, "<?") || text_starts_with(text, "<!--")))
            return text;
        text = end + strlen(closing);
    }
}

bool junit_may_replace(const char *path)
{
    char start[4096] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool is_empty = fread(start, 1, sizeof start - 1, file) == 0 && feof(file);
    fclose(file);
    return is_empty || text_starts_with(first_element(start), "<testsuite");
}
