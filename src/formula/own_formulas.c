/* The formulas that the program writes for itself. See FORMULA in parser.h. */
#include "formula/parser.h"
#include "formula/token.h"

#include <stdlib.h>
#include <string.h>

Node formula_build(Graph *graph, const char *text, const char *names, const Node *nodes)
{
    enum { MOST_NAMES = 8, NAME_ROOM = 32 };
    char words[MOST_NAMES][NAME_ROOM] = {{0}};
    Name bound[MOST_NAMES];
    int count = 0;
    for (Token token = token_scan(names); token.kind != TOKEN_END;) {
        Token next = token_scan(token.start + token.length);
        if (next.kind == TOKEN_END || token_is(next, ",")) {
            memcpy(words[count], token.start, token.length);
            bound[count] = (Name){.text = words[count], .node = nodes[count]};
            count++;
        }
        token = next;
    }
    Scope scope = {.names = {bound, count}};
    Node node;
    Error error;
    if (!formula_parse(&(FormulaContext){.graph = graph, .scope = &scope}, text, &node, &error))
        abort(); /* The text is the program's own, so this is a bug. */
    return node;
}
