/* Finds the known word that a user most likely meant. */
#pragma once

typedef struct {
    const char *typed;
    const char *best; /* NULL until a close word is offered. */
    int distance;
    char text[128];
} Suggestion;

/* Start from `(Suggestion){.typed = word}` and offer each known word. */
void suggestion_offer(Suggestion *suggestion, const char *known);

/* The end of a message: `; did you mean "friction"?`, or nothing when no word was close. */
const char *suggestion_text(Suggestion *suggestion);

/* The same, with other advice when no word was close. */
static inline const char *suggestion_or(Suggestion *suggestion, const char *advice)
{
    return suggestion->best ? suggestion_text(suggestion) : advice;
}
