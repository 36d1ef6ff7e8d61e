/* Splits a formula's text into numbers, names and symbols. */
#pragma once

#include <stdbool.h>

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SYMBOL } TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    int length;
} Token;

/* The first token at or after `text`. Whatever is not a number or a name is a symbol. */
Token token_scan(const char *text);

/* The name together with all that dots join to it, as in ball.3.x. */
Token token_with_dots(Token name);

bool token_is(Token token, const char *text);

/* What a user who typed this token out of place probably needs to hear: "; ..." or nothing. */
const char *token_hint(Token token);
