#include "formula/scope.h"

#include <string.h>

const char *const history_functions[3] = {"highest", "lowest", "integral"};

void scope_define(Arena *arena, Scope *scope, Name name)
{
    scope->index.arena = arena;
    if (names_index(&scope->index, name.text) == scope->names.count)
        LIST_PUSH(arena, scope->names, name);
}

void scope_add(Arena *arena, Scope *scope, const char *text, Node node)
{
    scope_define(arena, scope, (Name){.text = text, .node = node});
}

static const Name *find_own(const Scope *scope, const char *text)
{
    if (scope->index.texts.count) {
        int number = names_find(&scope->index, text);
        return number < 0 ? NULL : &scope->names.items[number];
    }
    FOR_EACH (name, scope->names)
        if (strcmp(name->text, text) == 0)
            return name;
    return NULL;
}

const Name *scope_find(const Scope *scope, const char *text)
{
    const Name *name = NULL;
    for (; scope && !name; scope = scope->outer)
        name = find_own(scope, text);
    return name;
}

void scope_suggest(const Scope *scope, Suggestion *suggestion)
{
    for (; scope; scope = scope->outer)
        FOR_EACH (name, scope->names)
            if (!name->refusal)
                suggestion_offer(suggestion, name->text);
}

Others scope_others(const Scope *scope)
{
    while (scope && !scope->others.context)
        scope = scope->outer;
    return scope ? scope->others : (Others){0};
}
