#include "support/load.h"

#include "support/unit.h"

Model *load_scenario(const char *text, LoadOptions options)
{
    Source source = {.path = "test.json"};
    buffer_format(&source.text, "%s", text);
    for (char *letter = source.text.bytes; *letter; letter++)
        if (*letter == '\'')
            *letter = '"';
    Error error;
    Model *model = scenario_load(&source, &options, &error);
    source_free(&source);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}
