#include "base/memory.h"
#include "scenario/scenario.h"

#include <cjson/cJSON.h>
#include <string.h>

/* Bounds apply only to numbers, so a formula passes them. */
#define SCALAR(type, bounds) "{\"type\": [\"" type "\", \"string\"]" bounds "}"

static const char *const scalars[] = {
    [RANGE_ANY] = SCALAR("number", ""),
    [RANGE_POSITIVE] = SCALAR("number", ", \"exclusiveMinimum\": 0"),
    [RANGE_NOT_NEGATIVE] = SCALAR("number", ", \"minimum\": 0"),
    [RANGE_WHOLE] = SCALAR("integer", ", \"minimum\": 0"),
    [RANGE_WHOLE_POSITIVE] = SCALAR("integer", ", \"minimum\": 1"),
    [RANGE_FRACTION] = SCALAR("number", ", \"exclusiveMinimum\": 0, \"exclusiveMaximum\": 1"),
    [RANGE_SHARE] = SCALAR("number", ", \"minimum\": 0, \"maximum\": 1"),
    [RANGE_ANGLE] = SCALAR("number", ", \"minimum\": 0, \"maximum\": 180"),
    [RANGE_LATITUDE] = SCALAR("number", ", \"minimum\": -90, \"maximum\": 90"),
    [RANGE_NOT_ZERO] = SCALAR("number", ""),
};

/* What a table's rows cannot say: keys of which an object needs one, or may have only one. */
static const struct {
    const char *table, *rule, *keys[3];
} alternatives[] = {
    {"scenario", "oneOf", {"duration", "steps"}},
    {"scenario", "anyOf", {"bodies", "emitters"}},
    {"table", "oneOf", {"points", "file", "integral"}},
    {"emitter", "anyOf", {"rate", "bursts"}},
    {"event", "oneOf", {"when", "on"}},
    {"expectation", "anyOf", {"values", "holds", "count"}},
};

static cJSON *object_schema(const KeyTable *table);

static cJSON *with(cJSON *object, const char *name, cJSON *value)
{
    if (!cJSON_AddItemToObject(object, name, value))
        memory_exhausted();
    return object;
}

static cJSON *holding(const char *name, cJSON *value)
{
    return with(cJSON_CreateObject(), name, value);
}

static cJSON *of_type(const char *type)
{
    return holding("type", cJSON_CreateString(type));
}

static cJSON *list_of(cJSON *items)
{
    return with(of_type("array"), "items", items);
}

static cJSON *tuple_of_scalars(int length)
{
    cJSON *schema = list_of(cJSON_Parse(scalars[RANGE_ANY]));
    with(schema, "minItems", cJSON_CreateNumber(length));
    return with(schema, "maxItems", cJSON_CreateNumber(length));
}

static void append(cJSON *object, const char *name, cJSON *item)
{
    cJSON *list = cJSON_GetObjectItem(object, name);
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(object, name), item);
}

static cJSON *either(cJSON *first, cJSON *second)
{
    cJSON *schema = cJSON_CreateObject();
    append(schema, "anyOf", first);
    append(schema, "anyOf", second);
    return schema;
}

static cJSON *choice_schema(const Key *key)
{
    cJSON *schema = cJSON_CreateObject();
    for (int index = 0; key->choice(index); index++)
        append(schema, "enum", cJSON_CreateString(key->choice(index)->name));
    return schema;
}

static cJSON *value_schema(const Key *key)
{
    switch (key->kind) {
    case KEY_SCALAR:
        return cJSON_Parse(scalars[key->range]);
    case KEY_VECTOR:
        return key->table ? either(tuple_of_scalars(3), object_schema(key->table))
                          : tuple_of_scalars(3);
    case KEY_SCALAR_OR_VECTOR:
        return either(cJSON_Parse(scalars[key->range]), tuple_of_scalars(3));
    case KEY_FLAG:
        return of_type("boolean");
    case KEY_TEXT:
        return of_type("string");
    case KEY_TEXTS:
        return list_of(of_type("string"));
    case KEY_TEXT_OR_TEXTS:
        return either(of_type("string"), list_of(of_type("string")));
    case KEY_CHOICE:
        return choice_schema(key);
    case KEY_POINTS:
        return list_of(tuple_of_scalars(2));
    case KEY_OBJECT:
        return object_schema(key->table);
    case KEY_LIST:
        return list_of(object_schema(key->table));
    case KEY_MAP:
        return with(of_type("object"), "additionalProperties",
                    key->table ? object_schema(key->table) : cJSON_Parse(scalars[key->range]));
    }
    return NULL;
}

static void add_keys(cJSON *schema, const KeyTable *table)
{
    FOR_KEYS (key, table) {
        Buffer help = {0};
        buffer_format(&help, "%s", key->help);
        if (key->unit)
            buffer_format(&help, " Unit: %s.", key->unit);
        if (key->fallback)
            buffer_format(&help, " Default: %s.", key->fallback);
        with(cJSON_GetObjectItem(schema, "properties"), key->name,
             with(value_schema(key), "description", cJSON_CreateString(help.bytes)));
        buffer_free(&help);
        if (key->required)
            append(schema, "required", cJSON_CreateString(key->name));
    }
    if (table->base)
        add_keys(schema, table->base);
}

static cJSON *requiring(const char *name)
{
    return holding("required", cJSON_CreateStringArray(&name, 1));
}

/* The keys that one choice adds, beside those of `table`, and no others. */
static cJSON *variant_rule(const KeyTable *table, const KeyTable *variant)
{
    const char *choice = table->keys->name;
    cJSON *known = holding("description", cJSON_CreateTrue());
    FOR_KEYS (key, table)
        with(known, key->name, cJSON_CreateTrue());
    cJSON *then = with(holding("properties", known), "additionalProperties", cJSON_CreateFalse());
    add_keys(then, variant);
    cJSON *is_chosen = holding(choice, holding("const", cJSON_CreateString(variant->name)));
    return with(holding("if", with(requiring(choice), "properties", is_chosen)), "then", then);
}

static cJSON *object_schema(const KeyTable *table)
{
    cJSON *schema =
        with(of_type("object"), "properties", holding("description", of_type("string")));
    add_keys(schema, table);
    const Key *first = table->keys;
    if (first->kind == KEY_CHOICE && first->required)
        for (int index = 0; first->choice(index); index++)
            append(schema, "allOf", variant_rule(table, first->choice(index)));
    else
        with(schema, "additionalProperties", cJSON_CreateFalse());
    for (int row = 0; row < COUNT_OF(alternatives); row++)
        for (int index = 0; index < 3 && alternatives[row].keys[index]; index++)
            if (strcmp(alternatives[row].table, table->name) == 0)
                append(schema, alternatives[row].rule, requiring(alternatives[row].keys[index]));
    return schema;
}

char *schema_text(void)
{
    cJSON *schema = object_schema(&scenario_keys);
    with(cJSON_GetObjectItem(schema, "properties"), "$schema", of_type("string"));
    with(schema, "title", cJSON_CreateString("trajsim scenario"));
    with(schema, "description", cJSON_CreateString(scenario_keys.help));
    with(schema, "$schema", cJSON_CreateString("http://json-schema.org/draft-07/schema#"));
    char *text = cJSON_Print(schema);
    cJSON_Delete(schema);
    if (!text)
        memory_exhausted();
    return text;
}
