#include "formula/scope.h"

#include <string.h>

void scope_add(Arena *arena, Scope *scope, const char *text, Node node)
{
    LIST_PUSH(arena, scope->names, (Name){.text = text, .node = node});
}

const Name *scope_find(const Scope *scope, const char *text)
{
    for (; scope; scope = scope->outer)
        FOR_EACH (name, scope->names)
            if (strcmp(name->text, text) == 0)
                return name;
    return NULL;
}

void scope_suggest(const Scope *scope, Suggestion *suggestion)
{
    for (; scope; scope = scope->outer)
        FOR_EACH (name, scope->names)
            if (!name->refusal)
                suggestion_offer(suggestion, name->text);
}
