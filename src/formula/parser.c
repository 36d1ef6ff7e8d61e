/* Precedence climbing. After the first error every token is the end, so the functions below
 * unwind without checking for it. */
#include "formula/parser.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "formula/advice.h"
#include "formula/algebra.h"
#include "formula/functions.h"
#include "formula/operators.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 64 << 10, DEEPEST_NESTING = 200, LONGEST_NAME = 127 };

/* A part of a formula that counts only if a condition holds, or only if it does not. */
typedef struct Branch {
    const struct Branch *outer;
    Node condition;
    bool is_else;
} Branch;

typedef struct {
    const FormulaContext *context;
    Graph *graph;
    const char *text;
    Token token;
    int depth, draw_count;
    bool failed;
    Error *error;
    const Branch *branch;
} Parser;

__attribute__((format(printf, 3, 4))) static Node fail(Parser *parser, Token place,
                                                       const char *format, ...)
{
    if (!parser->failed) {
        va_list arguments;
        va_start(arguments, format);
        error_set_list(parser->error, ERROR_INPUT, format, arguments);
        va_end(arguments);
        error_prefix(parser->error, "character %d of the formula",
                     (int)(place.start - parser->text) + 1);
    }
    parser->failed = true;
    parser->token = (Token){TOKEN_END, "", 0};
    return NODE_ZERO;
}

static Node fail_unexpected(Parser *parser, const char *wanted)
{
    Token token = parser->token;
    if (token.kind == TOKEN_END)
        return parser->failed ? NODE_ZERO : fail(parser, token, "%s is missing at the end", wanted);
    return fail(parser, token, "unexpected \"%.*s\"%s", token.length > 40 ? 40 : token.length,
                token.start, token_hint(token));
}

static Token advance(Parser *parser)
{
    Token token = parser->token;
    parser->token = token_scan(token.start + token.length);
    return token;
}

static bool accept(Parser *parser, const char *symbol)
{
    bool found = token_is(parser->token, symbol);
    if (found)
        advance(parser);
    return found;
}

static Node marked(const Parser *parser, Node node)
{
    return parser->context->is_wild ? graph_mark_wild(parser->graph, node) : node;
}

static Node parse_expression(Parser *parser);
static Node parse_unary(Parser *parser);

static Node parse_nested(Parser *parser, Node (*parse)(Parser *))
{
    if (parser->depth == DEEPEST_NESTING)
        return fail(parser, parser->token, "nested more than %d deep", DEEPEST_NESTING);
    parser->depth++;
    Node node = parse(parser);
    parser->depth--;
    return node;
}

static Node parse_until(Parser *parser, const char *symbol, const char *description)
{
    Node node = parse_nested(parser, parse_expression);
    return accept(parser, symbol) ? node : fail_unexpected(parser, description);
}

static Node next_draw(Parser *parser)
{
    const Draws *draws = parser->context->draws;
    /* The stream travels as a double, which holds 53 bits. */
    uint64_t stream = random_mix(draws->stream, parser->draw_count++) >> 11;
    return graph_apply(parser->graph, OP_UNIFORM, graph_constant(parser->graph, (double)stream),
                       draws->draw, draws->index);
}

/* Reads a call's arguments and its closing bracket, and returns how many there were. */
static int parse_arguments(Parser *parser, Node *arguments, int room)
{
    int count = 0;
    do
        arguments[count++ % room] = parse_nested(parser, parse_expression);
    while (accept(parser, ","));
    if (!accept(parser, ")"))
        fail_unexpected(parser, "a closing bracket");
    return count;
}

static Node parse_table_call(Parser *parser, Token place, const Name *table)
{
    Node arguments[LATTICE_MOST_AXES];
    int count = parse_arguments(parser, arguments, LATTICE_MOST_AXES);
    int wanted = table_argument_count(table);
    if (count != wanted)
        return fail(parser, place,
                    "the table %s() takes %d argument%s, not %d; it takes one for each column "
                    "that its \"x\" lists",
                    table->text, wanted, text_plural(wanted), count);
    const FormulaContext *context = parser->context;
    Node value = table_call(parser->graph, table, arguments);
    bool is_fenced = context->fence && table->rules && table->rules->outside == OUTSIDE_ERROR;
    for (int axis = 0; is_fenced && axis < count; axis++) {
        Fence fence = table_fence(parser->graph, table, axis, arguments[axis]);
        for (const Branch *branch = parser->branch; branch; branch = branch->outer)
            fence.holds = node_select(parser->graph, branch->condition,
                                      branch->is_else ? NODE_ONE : fence.holds,
                                      branch->is_else ? fence.holds : NODE_ONE);
        value = context->fence(context->fence_context, fence, value);
    }
    return value;
}

static Node parse_call(Parser *parser, Token place, const Function *function)
{
    Node operands[FUNCTION_MOST_OPERANDS] = {0}, draws[2] = {0};
    if (function->build) {
        int count = parse_arguments(parser, operands, FUNCTION_MOST_OPERANDS);
        return count <= function->operand_count
                   ? function->build(parser->graph, operands, count)
                   : fail(parser, place, "%s() takes 1 to %d arguments, not %d", function->name,
                          function->operand_count, count);
    }
    if (function->draw_count && !parser->context->draws)
        return fail(parser, place,
                    "%s() is allowed only in parameters and in a body's starting values; "
                    "draw it there, as a parameter or a property",
                    function->name);
    for (int index = 0; index < function->draw_count; index++)
        draws[index] = next_draw(parser);
    int count = 0;
    do {
        if (count == 2 && function->takes_more) {
            operands[0] = function_apply(parser->graph, function, operands, draws);
            count = 1;
        }
        operands[count++ % 3] = parse_nested(parser, parse_expression);
    } while (accept(parser, ","));
    if (!accept(parser, ")"))
        return fail_unexpected(parser, "a closing bracket");
    if (count != function->operand_count)
        return fail(parser, place, "%s() takes %d argument%s, not %d", function->name,
                    function->operand_count, text_plural(function->operand_count), count);
    Node node = function_apply(parser->graph, function, operands, draws);
    return function->table ? node : marked(parser, node);
}

static Node fail_unknown(Parser *parser, Token place, const char *text)
{
    Suggestion suggestion = {.typed = text};
    const char *advice = advice_on_name(parser->context->scope, &suggestion,
                                        place.start[place.length] == '.', parser->context->advice);
    return fail(parser, place, "unknown name \"%s\"%s", text, advice);
}

/* Not inlined, to keep its text off the stack of the recursion. */
__attribute__((noinline)) static const Name *look_up(Parser *parser, Token token,
                                                     const Function **function)
{
    char text[LONGEST_NAME + 1];
    snprintf(text, sizeof text, "%.*s", token.length, token.start);
    const Name *name = scope_find(parser->context->scope, text);
    *function = name ? NULL : function_find(text);
    if (token.length > LONGEST_NAME || (!name && !*function))
        fail_unknown(parser, token, text);
    else if (name && name->refusal)
        fail(parser, token, "\"%s\" %s", text, name->refusal);
    return name;
}

/* Not inlined, for the same reason. */
__attribute__((noinline)) static Node parse_dotted(Parser *parser, Others others)
{
    Token token = parser->token = token_with_dots(parser->token);
    char text[2 * LONGEST_NAME];
    snprintf(text, sizeof text, "%.*s", token.length, token.start);
    advance(parser);
    Node node;
    Error error;
    return others.read(others.context, text, &node, &error)
               ? node
               : fail(parser, token, "%s", error.message);
}

__attribute__((noinline)) static Node sum_over_bodies(Parser *parser, Token place, Others others,
                                                      Node summand)
{
    Node node;
    Error error;
    return others.total(others.context, summand, &node, &error)
               ? node
               : fail(parser, place, "%s", error.message);
}

static Node parse_history(Parser *parser, Token place, Others others, int kind)
{
    if (!others.history)
        return fail(parser, place,
                    "%s() depends on a body's history, which only columns, expectations and goals "
                    "can read; a condition or a force sees only the present",
                    history_functions[kind]);
    if (!accept(parser, "("))
        return fail(parser, place, "\"%s\" is a function and needs brackets",
                    history_functions[kind]);
    Node formula;
    int count = parse_arguments(parser, &formula, 1);
    return count == 1 ? others.history(others.context, kind, formula)
                      : fail(parser, place, "%s() takes 1 argument, not %d; it goes over time",
                             history_functions[kind], count);
}

static Node parse_name(Parser *parser)
{
    Others others = scope_others(parser->context->scope);
    if (others.read && token_with_dots(parser->token).length > parser->token.length)
        return parse_dotted(parser, others);
    Token token = advance(parser);
    if (others.total && token_is(token, "total") && !scope_find(parser->context->scope, "total"))
        return accept(parser, "(")
                   ? sum_over_bodies(parser, token, others,
                                     parse_until(parser, ")", "a closing bracket"))
                   : fail(parser, token, "\"total\" is a function and needs brackets");
    for (int kind = 0; kind < COUNT_OF(history_functions); kind++)
        if (token_is(token, history_functions[kind]) &&
            !scope_find(parser->context->scope, history_functions[kind]))
            return parse_history(parser, token, others, kind);
    const Function *function;
    const Name *name = look_up(parser, token, &function);
    if (parser->failed || (!name && !function))
        return NODE_ZERO;
    if (name && !name_is_table(name))
        return name->node;
    if (!name && !function->operand_count)
        return function_apply(parser->graph, function, (Node[3]){0}, (Node[2]){0});
    if (!accept(parser, "("))
        return fail(parser, token, "\"%.*s\" is a function and needs brackets", token.length,
                    token.start);
    return name ? parse_table_call(parser, token, name) : parse_call(parser, token, function);
}

static Node parse_primary(Parser *parser)
{
    if (parser->token.kind == TOKEN_NAME)
        return parse_name(parser);
    if (accept(parser, "("))
        return parse_until(parser, ")", "a closing bracket");
    if (parser->token.kind != TOKEN_NUMBER)
        return fail_unexpected(parser, "a value");
    Token token = advance(parser);
    double value = strtod(token.start, NULL);
    if (!isfinite(value))
        return fail(parser, token, "the number is too large");
    return graph_constant(parser->graph, value);
}

/* A number that stands for a truth is compared with 0, so `!(t % 1)` is `t % 1 == 0`. */
static Node as_truth(const FormulaContext *context, Node node)
{
    Graph *graph = context->graph;
    if (!context->equality || graph_is_truth(graph, node))
        return node;
    Node sign = graph_apply(graph, OP_SIGN, node, NODE_ZERO, 0);
    return node_not(graph, context->equality(context->equality_context, sign));
}

static Node parse_unary(Parser *parser)
{
    if (accept(parser, "-"))
        return node_negate(parser->graph, parse_nested(parser, parse_unary));
    if (accept(parser, "!"))
        return node_not(parser->graph,
                        as_truth(parser->context, parse_nested(parser, parse_unary)));
    if (accept(parser, "+"))
        return parse_nested(parser, parse_unary);
    Node base = parse_primary(parser);
    if (!accept(parser, "^") && !accept(parser, "**"))
        return base;
    return marked(parser,
                  graph_apply(parser->graph, OP_POW, base, parse_nested(parser, parse_unary), 0));
}

static Node compare(Parser *parser, const Operator *binary, Node a, Node b)
{
    const FormulaContext *context = parser->context;
    Node sign = graph_apply(parser->graph, OP_SIGN, a, b, 0);
    Node test = binary->operation == OP_IS_ZERO && context->equality
                    ? context->equality(context->equality_context, sign)
                    : graph_apply(parser->graph, binary->operation, sign, 0, 0);
    return binary->is_negated ? node_not(parser->graph, test) : test;
}

static Node combine(Parser *parser, const Operator *binary, Node a, Node b)
{
    Graph *graph = parser->graph;
    if (binary->level <= LEVEL_AND) {
        a = as_truth(parser->context, a);
        b = as_truth(parser->context, b);
    }
    switch (binary->level) {
    case LEVEL_OR:
        return node_or(graph, a, node_not(graph, node_not(graph, b)));
    case LEVEL_AND:
        return node_select(graph, a, node_not(graph, node_not(graph, b)), NODE_ZERO);
    case LEVEL_EQUAL:
    case LEVEL_ORDER:
        return compare(parser, binary, a, b);
    default:
        if (binary->operation == OP_FLOOR)
            return operator_remainder(graph, a, b);
        return marked(parser, graph_apply(graph, binary->operation, a, b, 0));
    }
}

static Node parse_binary(Parser *parser, Level least)
{
    Node left = parse_unary(parser);
    Level previous = 0;
    for (const Operator *binary; (binary = operator_find(parser->token)) && binary->level >= least;
         previous = binary->level) {
        Token token = advance(parser);
        if (binary->level == LEVEL_ORDER && previous == LEVEL_ORDER)
            return fail(parser, token, "comparisons do not chain; write a < b && b < c");
        Branch branch = {parser->branch, left, binary->level == LEVEL_OR};
        parser->branch = binary->level <= LEVEL_AND ? &branch : branch.outer;
        left = combine(parser, binary, left, parse_binary(parser, binary->level + 1));
        parser->branch = branch.outer;
    }
    return left;
}

static Node parse_expression(Parser *parser)
{
    Node condition = parse_binary(parser, LEVEL_OR);
    if (!accept(parser, "?"))
        return condition;
    condition = as_truth(parser->context, condition);
    Branch branch = {parser->branch, condition, false};
    parser->branch = &branch;
    Node chosen = parse_until(parser, ":", "the \":\" that goes with \"?\"");
    branch.is_else = true;
    Node otherwise = parse_nested(parser, parse_expression);
    parser->branch = branch.outer;
    return node_select(parser->graph, condition, chosen, otherwise);
}

bool formula_parse(const FormulaContext *context, const char *text, Node *node, Error *error)
{
    if (strlen(text) > LONGEST_TEXT)
        return FAIL_INPUT(error, "the formula is longer than the limit of 64 KiB");
    Parser parser = {context, context->graph, text, token_scan(text), .error = error};
    *node = as_truth(context, parse_expression(&parser));
    if (parser.token.kind != TOKEN_END)
        fail_unexpected(&parser, "");
    return !parser.failed;
}

bool formula_is_name(const char *text)
{
    Token token = token_scan(text);
    return token.kind == TOKEN_NAME && token.length <= LONGEST_NAME &&
           (size_t)token.length == strlen(text);
}
