#include "formula/advice.h"

#include "formula/functions.h"

#include <string.h>

const char *advice_on_name(const Scope *scope, Suggestion *suggestion, bool is_before_dot,
                           const char *fallback)
{
    const char *suffix = strrchr(suggestion->typed, '_');
    if (suffix && strcmp(suffix, "_work") == 0 && !scope_others(scope).history)
        return "; a work depends on a body's history, which only columns, expectations and goals "
               "can read";
    const char *text = suggestion->typed;
    if (strcmp(text, "ln") == 0)
        return "; write log";
    if (strcmp(text, "random") == 0 || strcmp(text, "rand") == 0)
        return "; write uniform(lo, hi) or normal(mean, sd)";
    if (strcmp(text, "not") == 0)
        return "; write !";
    if (is_before_dot)
        return "; functions and constants take no prefix, and only forces, events, columns and "
               "expectations can read another body";
    if (strcmp(text, "total") == 0)
        return "; total() is only for columns and expectations";
    scope_suggest(scope, suggestion);
    for (const Function *function = functions; function->name; function++)
        suggestion_offer(suggestion, function->name);
    return suggestion->best || !fallback ? suggestion_text(suggestion) : fallback;
}
