#include "scenario/value.h"

#include "base/memory.h"
#include "base/suggestion.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *value_place(const Value *value)
{
    if (!value->parent)
        return value->name ? value->name : "";
    const char *start = value_place(value->parent);
    if (!value->name)
        return arena_format(value->document->arena, "%s[%d]", start, value->index);
    return arena_format(value->document->arena, "%s%s%.80s", start, *start ? "." : "", value->name);
}

void document_fail(Document *document, const Value *place)
{
    if (place && *value_place(place))
        error_prefix(document->error, "%s", value_place(place));
    document->failed = true;
}

void value_fail(const Value *value, const char *format, ...)
{
    if (value->document->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(value->document->error, ERROR_INPUT, format, arguments);
    va_end(arguments);
    document_fail(value->document, value);
}

static const char *description_of(const cJSON *json)
{
    if (cJSON_IsArray(json))
        return "a list";
    if (cJSON_IsObject(json))
        return "an object";
    if (cJSON_IsString(json))
        return "a text";
    if (cJSON_IsNumber(json))
        return "a number";
    if (cJSON_IsNull(json))
        return "null";
    return cJSON_IsTrue(json) ? "true" : "false";
}

void value_expect(const Value *value, const char *wanted)
{
    const cJSON *json = value->json;
    bool is_optional = value->name && !value->key->required;
    const char *fix = "";
    if (is_optional && (cJSON_IsNull(json) || cJSON_IsFalse(json)))
        fix = "; to do without it, leave the key out";
    if (cJSON_IsBool(json) && value->key->kind == KEY_SCALAR_OR_VECTOR)
        fix = "; 0 turns it off";
    if (cJSON_IsTrue(json) && value->key->kind == KEY_OBJECT)
        fix = "; {} takes the defaults";
    value_fail(value, "expected %s, but found %s%s", wanted, description_of(json), fix);
}

/* Goes through the tables that an object's keys come from. Start with NULL. */
static const KeyTable *next_table(const Value *object, const KeyTable *table)
{
    if (!table)
        return object->table;
    if (table == object->variant)
        return NULL;
    return table->base ? table->base : object->variant;
}

#define FOR_OBJECT_KEYS(key, object)                                                               \
    for (const KeyTable *table = NULL; (table = next_table(object, table));)                       \
        FOR_KEYS (key, table)

static const Key *find_key(const Value *object, const char *name)
{
    /* Comparing the first letters, in either case, saves most of the calls. */
    FOR_OBJECT_KEYS (key, object)
        if ((*key->name ^ *name) % 32 == 0 && strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}

/* The key that other programs call `name`, or NULL. */
static const char *synonym(const Value *object, const char *name)
{
    static const char *const synonyms[][2] = {
        {"timestep", "dt"},          {"time_step", "dt"},       {"body", "bodies"},
        {"bodies", "body"},          {"particles", "bodies"},   {"type", "shape"},
        {"angle", "elevation"},      {"bounce", "restitution"}, {"comment", "description"},
        {"_comment", "description"}, {"note", "description"},   {"title", "description"},
        {"floor", "ground"},         {"cone", "spread"},
    };
    for (int index = 0; index < COUNT_OF(synonyms); index++) {
        const char *meant = synonyms[index][1];
        if (strcasecmp(synonyms[index][0], name) == 0 &&
            (find_key(object, meant) || strcmp(meant, "description") == 0))
            return meant;
    }
    return NULL;
}

/* Where else a key of that name can stand, as the end of a message. */
static const char *homes_of(const Value *object, const char *name)
{
    const Value *top = object;
    while (top->parent)
        top = top->parent;
    const char *homes = find_key(top, name) ? "; that is a key of the scenario itself" : "";
    FOR_KEYS (key, top->table)
        /* A stray x or file is hardly meant for a table. */
        if (strcmp(key->name, "tables") != 0 && find_key(&(Value){.table = key->table}, name))
            homes = arena_format(object->document->arena, "%s%s\"%s\"", homes,
                                 *homes ? " or " : "; that is a key of ", key->name);
    return homes;
}

static void refuse_key(const Value *object, const char *name)
{
    Suggestion suggestion = {.typed = name, .best = synonym(object, name)};
    const char *known = "";
    FOR_OBJECT_KEYS (key, object) {
        suggestion_offer(&suggestion, key->name);
        known = arena_format(object->document->arena, "%s%s%s", known,
                             *known ? ", " : "; the keys here are ", key->name);
    }
    if (suggestion.best)
        value_fail(object, "unknown key \"%.80s\"%s", name, suggestion_text(&suggestion));
    else
        value_fail(object, "unknown key \"%.80s\"%s%s", name, homes_of(object, name), known);
}

static void check_members(const Value *object)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, object->json) {
        const char *name = member->string;
        bool is_note = strcasecmp(name, "description") == 0 ||
                       (!object->parent && strcasecmp(name, "$schema") == 0);
        if (!is_note && !find_key(object, name))
            refuse_key(object, name);
        else if (cJSON_GetObjectItem(object->json, name) != member)
            value_fail(object, "the key \"%s\" is repeated", name);
        if (object->document->failed)
            return;
    }
}

static const char *choice_names(const Value *value)
{
    const char *names = value->key->choice(0)->name;
    for (int index = 1; value->key->choice(index); index++)
        names =
            arena_format(value->document->arena, "%s, %s", names, value->key->choice(index)->name);
    return names;
}

/* A required choice comes first in its table, and says which other keys the object has. */
static void choose_variant(Value *object)
{
    const Key *first = object->table->keys;
    if (first->kind != KEY_CHOICE || !first->required)
        return;
    Value choice = {object->document, cJSON_GetObjectItem(object->json, first->name), object,
                    first->name, .key = first};
    if (!choice.json)
        value_fail(object, "the key \"%s\" is missing; it is one of %s", first->name,
                   choice_names(&choice));
    int index = value_choice(&choice);
    object->variant = first->choice(index < 0 ? 0 : index);
}

void value_open(Value *object)
{
    object->table = object->key->table;
    if (object->json && !cJSON_IsObject(object->json)) {
        value_expect(object, "an object in { }");
        object->json = NULL;
    }
    choose_variant(object);
    if (!object->json)
        return;
    check_members(object);
    FOR_OBJECT_KEYS (key, object)
        if (key->required && !cJSON_GetObjectItem(object->json, key->name))
            value_fail(object, "the key \"%s\" is missing", key->name);
}

Value value_key(const Value *object, const char *name)
{
    const Key *key = find_key(object, name);
    const cJSON *json =
        key && !object->document->failed ? cJSON_GetObjectItem(object->json, name) : NULL;
    return (Value){object->document, json, object, name, .key = key};
}

void value_exclude(const Value *object, const char *first, const char *second)
{
    if (value_key(object, first).json && value_key(object, second).json)
        value_fail(object, "give \"%s\" or \"%s\", not both", first, second);
}

static Value item_of(const Value *collection, const cJSON *json, int index)
{
    if (!json || collection->document->failed)
        return (Value){0};
    return (Value){collection->document, json,  collection,
                   json->string,         index, .key = collection->key};
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void check_names_differ(const Value *map)
{
    const char **names = memory_allocate(cJSON_GetArraySize(map->json), sizeof *names);
    int count = 0;
    for (const cJSON *entry = map->json->child; entry; entry = entry->next)
        names[count++] = entry->string;
    qsort(names, count, sizeof *names, compare_texts);
    for (int index = 1; index < count; index++)
        if (strcmp(names[index - 1], names[index]) == 0)
            value_fail(map, "the name \"%.80s\" is repeated", names[index]);
    free(names);
}

Value value_first(const Value *collection)
{
    if (!collection->json)
        return (Value){0};
    bool is_map = collection->key->kind == KEY_MAP;
    if (is_map ? !cJSON_IsObject(collection->json) : !cJSON_IsArray(collection->json))
        value_expect(collection, is_map ? "names and their values in { }" : "a list in [ ]");
    else if (is_map)
        check_names_differ(collection);
    return item_of(collection, collection->json->child, 0);
}

Value value_next(const Value *item)
{
    /* value_open() empties an item that is no object. */
    return item_of(item->parent, item->json ? item->json->next : NULL, item->index + 1);
}

const char *value_text(const Value *value, const char *fallback)
{
    if (value->json && !cJSON_IsString(value->json))
        value_expect(value, "a text in double quotes");
    return value->json && cJSON_IsString(value->json) ? value->json->valuestring : fallback;
}

/* What is wrong with the characters of a name, or NULL. */
static const char *fault_in_characters(const unsigned char *text)
{
    while (*text) {
        if (*text < ' ' || *text == 0x7f || (text[0] == 0xc2 && (text[1] & 0xe0) == 0x80))
            return "a name cannot hold a control character";
        int length = text_character_length((const char *)text);
        if (!length)
            return "the name is not UTF-8; save the file as UTF-8";
        text += length;
    }
    return NULL;
}

const char *value_name(const Value *value, const char *text)
{
    const char *fault = fault_in_characters((const unsigned char *)text);
    if (fault)
        value_fail(value, "%s", fault);
    else if (!*text)
        value_fail(value, "a name cannot be empty");
    else if (strchr("=+-@", *text))
        value_fail(
            value,
            "a name cannot start with = + - or @, as a spreadsheet would take it for a formula");
    return arena_text(value->document->arena, text);
}

bool value_flag(const Value *value)
{
    if (!value->json)
        return value->key->fallback && strcmp(value->key->fallback, "true") == 0;
    if (!cJSON_IsBool(value->json))
        value_expect(value, "true or false, without quotes");
    return cJSON_IsTrue(value->json);
}

int value_choice(const Value *value)
{
    const char *text = value_text(value, value->key->fallback);
    if (!text)
        return -1;
    Suggestion suggestion = {.typed = text};
    int part_count = 0;
    for (int index = 0; value->key->choice(index); index++) {
        part_count += strstr(value->key->choice(index)->name, text) != NULL;
        if (strcasecmp(value->key->choice(index)->name, text) == 0)
            return index;
        suggestion_offer(&suggestion, value->key->choice(index)->name);
    }
    if (suggestion.best && part_count < 2)
        value_fail(value, "unknown %s \"%.80s\"%s", value->key->name, text,
                   suggestion_text(&suggestion));
    else
        value_fail(value, "\"%.80s\" is not one of %s", text, choice_names(value));
    return 0;
}
