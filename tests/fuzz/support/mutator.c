#include "fuzz/support/mutator.h"

#include "base/keys.h"
#include "base/memory.h"
#include "base/random.h"
#include "formula/functions.h"
#include "scenario/scenario.h"

static const double numbers[] = {0,  0,   1,    1,    -1,  0.5,  0.1,   2,      3,     -7,
                                 90, 100, 1e-3, 1e-9, 1e6, 1e15, 1e300, -1e300, 1e-320};

/* clang-format off */
static const char *const formulas[] = {
    "t", "1-t", "i", "x", "z", "-vz", "1/x", "sqrt(vx)", "sign(vz)", "z<1?20:0", "floor(x)",
    "abs(x)+abs(y)", "max(x,-y,0)", "hypot(x,y)", "sqrt(1-x^2)", "t==1", "speed^2", "normal(1,1)",
    "g7(mach)", "us1976_density(z*mile)", "max(0,1-age)", "air_mach>1", "altitude", "latitude",
    "abs(longitude)", "distance", "1/distance", "distance_rate", "other.mass", "other.vx",
    "radius+other.radius", "body1.x", "body1.distance", "a.x", "a.distance", "f(t)", "f(x)",
    "g(x,y)", "total(mass)", "total_energy", "highest(az)", "lowest(a.distance)", "integral(z>0)",
    "integral(highest(speed))", "potential_energy", "friction_work", "impact_work", "line_tension",
    "normal_force", "az",
};
/* clang-format on */

/* Those that the seeds use, so that one part of a scenario often names another. */
static const char *const names[] = {"a",    "b",      "c",      "f",       "x", "z",    "vz",
                                    "mass", "radius", "ground", "a.0",     "",  "line", "air",
                                    "pool", "impact", "apex",   "collide", "t"};

typedef struct {
    uint64_t seed, count;
} Dice;

static int roll(Dice *dice, int sides)
{
    return (int)(random_mix(dice->seed, dice->count++) % sides);
}

#define ANY_OF(dice, array) ((array)[roll(dice, COUNT_OF(array))])

/* NULL if it is empty. */
static cJSON *any_child(Dice *dice, const cJSON *parent)
{
    return parent->child ? cJSON_GetArrayItem(parent, roll(dice, cJSON_GetArraySize(parent)))
                         : NULL;
}

static void put(cJSON *object, const char *name, cJSON *value)
{
    cJSON_DeleteItemFromObject(object, name);
    cJSON_AddItemToObject(object, name, value);
}

static cJSON *make_call(Dice *dice)
{
    int count = 1;
    while (functions[count].name)
        count++;
    const Function *function = &functions[roll(dice, count)];
    Buffer text = {0};
    buffer_format(&text, "%s", function->name);
    for (int operand = 0; operand < function->operand_count; operand++)
        buffer_format(&text, "%c%s%s", operand ? ',' : '(', formulas[roll(dice, 6)],
                      operand + 1 == function->operand_count ? ")" : "");
    cJSON *call = cJSON_CreateString(text.bytes);
    buffer_free(&text);
    return call;
}

static cJSON *make_scalar(Dice *dice)
{
    if (roll(dice, 3))
        return cJSON_CreateNumber(ANY_OF(dice, numbers));
    return roll(dice, 4) ? cJSON_CreateString(ANY_OF(dice, formulas)) : make_call(dice);
}

static cJSON *make_name(Dice *dice)
{
    return cJSON_CreateString(roll(dice, 5) ? ANY_OF(dice, names) : ANY_OF(dice, formulas));
}

static cJSON *make_list(Dice *dice, int count, cJSON *(*make_item)(Dice *))
{
    cJSON *list = cJSON_CreateArray();
    while (count--)
        cJSON_AddItemToArray(list, make_item(dice));
    return list;
}

static cJSON *make_point(Dice *dice)
{
    return make_list(dice, 2, make_scalar);
}

static cJSON *make_keyword(Dice *dice, const Key *key)
{
    int count = 1;
    while (key->choice(count))
        count++;
    return cJSON_CreateString(key->choice(roll(dice, count))->name);
}

/* The table of the keyword that `object` has for `key`, or NULL. */
static const KeyTable *chosen_table(const cJSON *object, const Key *key)
{
    const char *word = cJSON_GetStringValue(cJSON_GetObjectItem(object, key->name));
    for (int index = 0; word && key->choice && key->choice(index); index++)
        if (strcmp(key->choice(index)->name, word) == 0)
            return key->choice(index);
    return NULL;
}

typedef struct {
    const Key *items[64];
    int count;
} Keys;

static void gather_keys(const cJSON *object, const KeyTable *table, Keys *keys)
{
    for (; table; table = table->base) {
        FOR_KEYS (key, table) {
            if (keys->count < COUNT_OF(keys->items))
                keys->items[keys->count++] = key;
            gather_keys(object, chosen_table(object, key), keys);
        }
    }
}

static cJSON *make_value(Dice *dice, const Key *key);

static void fill(Dice *dice, cJSON *object, const KeyTable *table)
{
    for (; table; table = table->base) {
        FOR_KEYS (key, table) {
            if (key->required || !roll(dice, 6))
                put(object, key->name, make_value(dice, key));
            fill(dice, object, chosen_table(object, key));
        }
    }
}

static cJSON *make_object(Dice *dice, const KeyTable *table)
{
    cJSON *object = cJSON_CreateObject();
    fill(dice, object, table);
    return object;
}

static cJSON *add_entry(Dice *dice, cJSON *parent, const Key *key)
{
    cJSON *entry = key->table ? make_object(dice, key->table) : make_scalar(dice);
    if (cJSON_IsArray(parent))
        cJSON_AddItemToArray(parent, entry);
    else
        put(parent, ANY_OF(dice, names), entry);
    return parent;
}

static cJSON *make_value(Dice *dice, const Key *key)
{
    switch (key->kind) {
    case KEY_SCALAR:
        return make_scalar(dice);
    case KEY_VECTOR:
        return key->table && roll(dice, 2) ? make_object(dice, key->table)
                                           : make_list(dice, 3, make_scalar);
    case KEY_SCALAR_OR_VECTOR:
        return roll(dice, 2) ? make_scalar(dice) : make_list(dice, 3, make_scalar);
    case KEY_FLAG:
        return cJSON_CreateBool(roll(dice, 2));
    case KEY_TEXT:
        return make_name(dice);
    case KEY_TEXTS:
        return make_list(dice, 1 + roll(dice, 2), make_name);
    case KEY_TEXT_OR_TEXTS:
        return roll(dice, 2) ? make_name(dice) : make_list(dice, roll(dice, 6), make_name);
    case KEY_CHOICE:
        return make_keyword(dice, key);
    case KEY_POINTS:
        return make_list(dice, roll(dice, 4), make_point);
    case KEY_OBJECT:
        return make_object(dice, key->table);
    case KEY_LIST:
        return add_entry(dice, cJSON_CreateArray(), key);
    case KEY_MAP:
        return add_entry(dice, cJSON_CreateObject(), key);
    }
    return cJSON_CreateNull();
}

static void change_object(Dice *dice, cJSON *object, const KeyTable *table);

/* Of a list, a vector or named things. */
static void change_entries(Dice *dice, cJSON *parent, const Key *key)
{
    cJSON *entry = any_child(dice, parent);
    if (!entry || !roll(dice, 8))
        add_entry(dice, parent, key);
    else if (!roll(dice, 12))
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, entry));
    else if (cJSON_IsObject(entry) && key->table)
        change_object(dice, entry, key->table);
    else if (cJSON_IsArray(entry))
        change_entries(dice, entry, key);
    else if (entry->string)
        cJSON_ReplaceItemInObject(parent, entry->string, make_scalar(dice));
    else
        cJSON_ReplaceItemViaPointer(parent, entry,
                                    key->kind == KEY_TEXTS ? make_name(dice) : make_scalar(dice));
}

static void change_object(Dice *dice, cJSON *object, const KeyTable *table)
{
    Keys keys = {0};
    gather_keys(object, table, &keys);
    if (!keys.count)
        return;
    const Key *key = keys.items[roll(dice, keys.count)];
    const cJSON *present = roll(dice, 4) ? any_child(dice, object) : NULL;
    for (int index = 0; present && index < keys.count; index++)
        if (strcmp(keys.items[index]->name, present->string) == 0)
            key = keys.items[index];
    cJSON *value = cJSON_GetObjectItem(object, key->name);
    if (!roll(dice, 16))
        cJSON_DeleteItemFromObject(object, key->name);
    else if (!roll(dice, 32)) /* Most likely of the wrong kind. */
        put(object, key->name, make_value(dice, keys.items[roll(dice, keys.count)]));
    else if (cJSON_IsObject(value) && key->table && key->kind != KEY_MAP)
        change_object(dice, value, key->table);
    else if (cJSON_IsObject(value) || cJSON_IsArray(value))
        change_entries(dice, value, key);
    else
        put(object, key->name, make_value(dice, key));
}

void mutator_change(cJSON *scenario, uint64_t seed)
{
    change_object(&(Dice){.seed = seed}, scenario, &scenario_keys);
}

void mutator_graft(cJSON *scenario, const cJSON *donor, uint64_t seed)
{
    Dice dice = {.seed = seed};
    const cJSON *gift = any_child(&dice, donor);
    if (!gift)
        return;
    cJSON *own = cJSON_GetObjectItem(scenario, gift->string);
    const cJSON *entry = any_child(&dice, gift);
    if (entry && cJSON_IsArray(own) && cJSON_IsObject(entry))
        cJSON_AddItemToArray(own, cJSON_Duplicate(entry, true));
    else if (entry && cJSON_IsObject(own) && entry->string)
        put(own, entry->string, cJSON_Duplicate(entry, true));
    else
        put(scenario, gift->string, cJSON_Duplicate(gift, true));
}
