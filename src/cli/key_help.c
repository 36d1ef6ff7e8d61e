#include "cli/help.h"

#include "scenario/scenario.h"

#include <string.h>
#include <strings.h>

/* A table, and how a scenario gets to it. */
typedef struct {
    const KeyTable *table;
    const Key *key;   /* Whose value it describes, or whose choice it is. NULL for a base. */
    const char *name; /* For the heading, and for qualifying its keys. */
} Place;

typedef LIST(Place) Places;

static void collect(Arena *arena, Places *places, Place place)
{
    FOR_EACH (known, *places)
        if (known->table == place.table)
            return;
    LIST_PUSH(arena, *places, place);
    FOR_KEYS (key, place.table) {
        if (key->table)
            collect(arena, places, (Place){key->table, key, key->name});
        for (int index = 0; key->choice && key->choice(index); index++)
            collect(arena, places, (Place){key->choice(index), key, key->choice(index)->name});
    }
    if (place.table->base)
        collect(arena, places, (Place){place.table->base, NULL, place.table->base->name});
}

static Places all_places(Arena *arena)
{
    Places places = {0};
    collect(arena, &places, (Place){&scenario_keys, NULL, scenario_keys.name});
    return places;
}

static const char *kind_text(const Key *key)
{
    static const char *const kinds[] = {
        [KEY_SCALAR] = "number",
        [KEY_VECTOR] = "vector",
        [KEY_SCALAR_OR_VECTOR] = "number or vector",
        [KEY_FLAG] = "true or false",
        [KEY_TEXT] = "text",
        [KEY_TEXT_OR_TEXTS] = "text or list of texts",
        [KEY_TEXTS] = "list of texts",
        [KEY_CHOICE] = "keyword",
        [KEY_POINTS] = "list",
        [KEY_OBJECT] = "object",
        [KEY_LIST] = "list of objects",
        [KEY_MAP] = "named numbers",
    };
    if (key->table && key->kind == KEY_MAP)
        return "named objects";
    return key->table && key->kind == KEY_VECTOR ? "vector or object" : kinds[key->kind];
}

static void write_key(Page *page, const char *term, const Key *key)
{
    static const char *const ranges[] = {
        [RANGE_ANY] = "",
        [RANGE_POSITIVE] = ", above 0",
        [RANGE_NOT_NEGATIVE] = ", 0 or more",
        [RANGE_WHOLE] = ", whole, 0 or more",
        [RANGE_WHOLE_POSITIVE] = ", whole, 1 or more",
        [RANGE_FRACTION] = ", between 0 and 1",
        [RANGE_SHARE] = ", from 0 to 1",
        [RANGE_ANGLE] = ", 0 to 180",
        [RANGE_LATITUDE] = ", -90 to 90",
        [RANGE_NOT_ZERO] = ", not zero",
    };
    const char *fallback = key->fallback;
    /* A body without a path is not one with a zero path. */
    if (!fallback && key->kind == KEY_VECTOR && key->range != RANGE_NOT_ZERO &&
        strcmp(key->name, "path") != 0)
        fallback = "zero";
    const char *absence = "";
    if (key->required)
        absence = "; required";
    else if (fallback)
        absence = arena_format(page->arena, "; default %s", fallback);
    page_entry(page, term,
               arena_format(page->arena, "%s (%s%s%s%s%s)", key->help, kind_text(key),
                            key->unit ? " in " : "", key->unit ? key->unit : "", ranges[key->range],
                            absence));
}

static void write_choices(Page *page, const Key *key)
{
    page_prose(page, arena_format(page->arena, "`%s` is one of:", key->name));
    for (int index = 0; key->choice(index); index++)
        page_entry(page, key->choice(index)->name, key->choice(index)->help);
}

static void write_keys(Page *page, const KeyTable *table)
{
    FOR_KEYS (key, table)
        write_key(page, key->name, key);
    FOR_KEYS (key, table)
        if (key->choice)
            write_choices(page, key);
}

static void write_place(Page *page, const Place *place)
{
    const Key *key = place->key;
    page_heading(page, key && key->choice
                           ? arena_format(page->arena, "\"%s\": \"%s\"", key->name, place->name)
                           : place->name);
    page_prose(page, place->table->help);
    write_keys(page, place->table);
}

void key_help_top(Page *page)
{
    write_keys(page, &scenario_keys);
}

void key_help_all(Page *page)
{
    Places places = all_places(page->arena);
    FOR_EACH (place, places) {
        if (place->table->keys)
            write_place(page, place);
        if (place->table->base)
            page_prose(page, arena_format(page->arena, "It also has the keys under `%s`.",
                                          place->table->base->name));
    }
}

/* The place, and the keys that it has from elsewhere. */
static void write_whole_place(Page *page, Places places, const Place *place)
{
    write_place(page, place);
    if (place->table->base) {
        page_prose(page, place->table->base->help);
        write_keys(page, place->table->base);
    }
    if (!place->key || !place->key->choice || !place->key->required)
        return;
    FOR_EACH (owner, places) {
        if (owner->table->keys != place->key)
            continue;
        page_prose(page, arena_format(page->arena, "Like all %s, it may also have:", owner->name));
        FOR_KEYS (key, owner->table)
            if (key != place->key)
                write_key(page, key->name, key);
    }
}

static bool is_called(const Place *place, const char *topic)
{
    return strcasecmp(place->name, topic) == 0 || strcasecmp(place->table->name, topic) == 0;
}

static bool write_matching_keys(Page *page, const Place *place, const char *topic)
{
    bool is_found = false;
    for (const KeyTable *table = place->table; table; table = table->base) {
        FOR_KEYS (key, table) {
            const char *term = arena_format(page->arena, "%s.%s", place->name, key->name);
            if (strcasecmp(key->name, topic) != 0 && strcasecmp(term, topic) != 0)
                continue;
            write_key(page, term, key);
            if (key->choice)
                write_choices(page, key);
            is_found = true;
        }
    }
    return is_found;
}

bool key_help_find(Page *page, const char *topic)
{
    Places places = all_places(page->arena);
    bool is_found = false;
    FOR_EACH (place, places)
        if (place->key || place == places.items)
            is_found |= write_matching_keys(page, place, topic);
    FOR_EACH (place, places) {
        if (is_called(place, topic)) {
            write_whole_place(page, places, place);
            is_found = true;
        }
    }
    return is_found;
}

void key_help_topics(Names *topics)
{
    Places places = all_places(topics->arena);
    FOR_EACH (place, places) {
        names_index(topics, place->table->name);
        FOR_KEYS (key, place->table)
            names_index(topics, key->name);
    }
}
