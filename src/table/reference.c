#include "table/reference.h"

#include "base/number.h"
#include "base/text.h"
#include "formula/parser.h"
#include "formula/program.h"
#include "table/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    ReferenceKind kind;
    const Program *program; /* Of a mapped column. */
    LIST(int) sources;      /* The file's column for each input after the parameters. */
    double *inputs;
    const char *setting; /* Of the parameters that it reads, as "t0=1, k=2"; or NULL. */
} ReferenceColumn;

struct Reference {
    Arena *arena;
    Reader *reader;
    MapParameters parameters;
    LIST(ReferenceColumn) columns; /* The file's, then the mapped ones. */
    Names mapped;                  /* The plain names of the latter. */
};

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter >= 0x80;
}

static void declare_parameter(const Reference *reference, ReferenceColumn *mapped, const char *word,
                              Graph *graph, Scope *scope)
{
    for (int index = 0; index < reference->parameters.count; index++) {
        if (strcmp(reference->parameters.names[index], word) == 0) {
            scope_add(reference->arena, scope, word, graph_input(graph, index, 0));
            const char *own = arena_format(reference->arena, "%s=%s", word,
                                           number_text(reference->parameters.values[index]).text);
            mapped->setting = mapped->setting
                                  ? arena_format(reference->arena, "%s, %s", mapped->setting, own)
                                  : own;
        }
    }
}

/* A formula's names are exact and a header's are not, so each word is looked up as it is typed. */
static bool declare_sources(Reference *reference, ReferenceColumn *mapped, const char *formula,
                            Graph *graph, Scope *scope, Error *error)
{
    Arena *arena = reference->arena;
    for (const char *start = formula, *end; *start; start = end > start ? end : start + 1) {
        for (end = start; is_word_letter(*end);)
            end++;
        const char *word = text_between(arena, start, end);
        bool is_call = end[strspn(end, " ")] == '(';
        if (!formula_is_name(word) || is_call || scope_find(scope, word))
            continue;
        int source;
        if (!reader_find(reference->reader, word, &source, error))
            return false;
        if (source == NO_COLUMN) {
            declare_parameter(reference, mapped, word, graph, scope);
            continue;
        }
        int input = reference->parameters.count + mapped->sources.count;
        scope_add(arena, scope, word, graph_input(graph, input, 0));
        LIST_PUSH(arena, mapped->sources, source);
        reference->columns.items[source].kind = REFERENCE_SOURCE;
    }
    return true;
}

static bool compile_map(Reference *reference, ReferenceColumn *mapped, const char *formula,
                        Error *error)
{
    Arena *arena = reference->arena;
    Graph *graph = graph_create(arena);
    Scope scope = {0};
    if (!declare_sources(reference, mapped, formula, graph, &scope, error))
        return false;
    Node root;
    if (!formula_parse(&(FormulaContext){.graph = graph, .scope = &scope}, formula, &root, error)) {
        Buffer names = {0};
        for (int column = 0; column < reader_column_count(reference->reader); column++)
            buffer_format(&names, " %s",
                          spelling_plain_name(arena, reference->columns.items[column].name));
        for (int index = 0; index < reference->parameters.count; index++)
            buffer_format(&names, "%s %s",
                          index ? "" : "; the parameters are:", reference->parameters.names[index]);
        Error cause = *error;
        error_set(error, ERROR_INPUT, "%s (the columns of %s are:%.300s)", cause.message,
                  reader_name(reference->reader), names.bytes);
        buffer_free(&names);
        return false;
    }
    mapped->program = program_compile(arena, graph, &root, 1, 0);
    MapParameters parameters = reference->parameters;
    mapped->inputs = ARENA_NEW(arena, double, parameters.count + mapped->sources.count);
    for (int index = 0; index < parameters.count; index++)
        mapped->inputs[index] = parameters.values[index];
    return true;
}

static int find_mapped(const Reference *reference, const char *name)
{
    int number = names_find(&reference->mapped, spelling_plain_name(reference->arena, name));
    return number < 0 ? NO_COLUMN : reader_column_count(reference->reader) + number;
}

/* Whether ", NAME=" follows, as in "t=time,z=height". No formula has a lone "=". */
static bool has_second_map(const char *formula)
{
    for (const char *next = strchr(formula, ','); next; next = strchr(next, ',')) {
        for (next++; *next == ' ' || is_word_letter(*next);)
            next++;
        if (next[0] == '=' && next[1] != '=')
            return true;
    }
    return false;
}

static bool add_map(Reference *reference, const char *map, Error *error)
{
    const char *equals = map + strcspn(map, "=");
    const char *name = text_trimmed(reference->arena, map, equals);
    if (!*name || !*equals)
        return FAIL_INPUT(error, "write COLUMN=FORMULA, such as z=height_ft*0.3048");
    if (has_second_map(equals + 1))
        return FAIL_INPUT(error, "give each column a --map of its own");
    ReferenceColumn mapped = {.name = name, .kind = REFERENCE_MAPPED};
    if (find_mapped(reference, mapped.name) != NO_COLUMN)
        return FAIL_INPUT(error, "\"%s\" is mapped twice", mapped.name);
    int hidden;
    if (!compile_map(reference, &mapped, equals + 1, error) ||
        !reader_find(reference->reader, mapped.name, &hidden, error))
        return false;
    if (hidden != NO_COLUMN && reference->columns.items[hidden].kind == REFERENCE_OWN)
        reference->columns.items[hidden].kind = REFERENCE_HIDDEN;
    LIST_PUSH(reference->arena, reference->columns, mapped);
    names_index(&reference->mapped, spelling_plain_name(reference->arena, name));
    return true;
}

Reference *reference_create(Arena *arena, Reader *reader, const char *const *maps, int map_count,
                            Error *error)
{
    return reference_create_with(arena, reader, maps, map_count, (MapParameters){0}, error);
}

Reference *reference_create_with(Arena *arena, Reader *reader, const char *const *maps,
                                 int map_count, MapParameters parameters, Error *error)
{
    Reference *reference = ARENA_NEW(arena, Reference, 1);
    *reference = (Reference){arena, reader, parameters, .mapped.arena = arena};
    int count = reader_column_count(reader);
    assert(count > 0);
    for (int column = 0; column < count; column++) {
        const char *name = reader_column_name(reader, column);
        LIST_PUSH(
            arena, reference->columns,
            (ReferenceColumn){.name = name, .kind = *name ? REFERENCE_OWN : REFERENCE_HIDDEN});
    }
    for (int index = 0; index < map_count; index++) {
        if (!add_map(reference, maps[index], error)) {
            error_prefix(error, "--map \"%.100s\"", maps[index]);
            return NULL;
        }
    }
    return reference;
}

/* The formula is tried before a loose match of the name, which would take "-depth" for "depth". */
bool reference_choose(Reference *reference, const char *text, int *column, Error *error)
{
    Reader *reader = reference->reader;
    bool is_name = formula_is_name(text) || !text[strcspn(text, "+-*/^(%<>?")];
    for (int own = 0; own < reader_column_count(reader); own++)
        is_name |= strcmp(reader_column_name(reader, own), text) == 0;
    if (is_name)
        return reader_require(reader, text, column, error);
    ReferenceColumn mapped = {.name = text, .kind = REFERENCE_MAPPED};
    Error cause;
    bool is_formula = compile_map(reference, &mapped, text, &cause);
    if (is_formula && mapped.sources.count) {
        *column = reference->columns.count;
        LIST_PUSH(reference->arena, reference->columns, mapped);
        return true;
    }
    if (reader_require(reader, text, column, error))
        return true;
    return !is_formula && mapped.sources.count &&
           FAIL_INPUT(error, "\"%.80s\" is neither a column nor a formula of columns: %s", text,
                      cause.message);
}

Reader *reference_reader(const Reference *reference)
{
    return reference->reader;
}

int reference_column_count(const Reference *reference)
{
    return reference->columns.count;
}

const char *reference_column_name(const Reference *reference, int column)
{
    return reference->columns.items[column].name;
}

ReferenceKind reference_column_kind(const Reference *reference, int column)
{
    return reference->columns.items[column].kind;
}

const char *reference_column_label(const Reference *reference, int column)
{
    const char *name = reference_column_name(reference, column);
    return *name ? name : arena_format(reference->arena, "unnamed column %d", column + 1);
}

bool reference_refuse_signed_speed(const Reference *reference, int64_t line, Error *error)
{
    return FAIL_INPUT(error,
                      "%s: line %" PRId64 ": speed is negative, but trajsim's speed is the size "
                      "of the velocity; leave it out by naming the others with --columns, or say "
                      "what it is, as in --map vz=speed",
                      reader_name(reference->reader), line);
}

bool reference_find(const Reference *reference, const char *name, int *column, Error *error)
{
    *column = find_mapped(reference, name);
    return *column != NO_COLUMN || reader_find(reference->reader, name, column, error);
}

bool reference_require(const Reference *reference, const char *name, int *column, Error *error)
{
    *column = find_mapped(reference, name);
    if (*column != NO_COLUMN || reader_require(reference->reader, name, column, error))
        return true;
    Error cause = *error;
    return FAIL_INPUT(error, "%s (--map '%s=FORMULA' makes one)", cause.message, name);
}

static bool evaluate(const Reference *reference, const ReferenceColumn *mapped, double *value,
                     Error *error)
{
    double *cells = mapped->inputs + reference->parameters.count;
    for (int cell = 0; cell < mapped->sources.count; cell++)
        if (!reader_number(reference->reader, mapped->sources.items[cell], &cells[cell], error))
            return false;
    program_evaluate(mapped->program, mapped->inputs, value);
    if (!isfinite(*value) && mapped->setting)
        return FAIL_INPUT(error,
                          "%s: line %" PRId64
                          ": the --map for \"%s\" has no finite value at %.200s; "
                          "keep the parameters to where it has one",
                          reader_name(reference->reader), reader_line(reference->reader),
                          mapped->name, mapped->setting);
    return isfinite(*value) ||
           FAIL_INPUT(error, "%s: line %" PRId64 ": the %s \"%s\" has no finite value",
                      reader_name(reference->reader), reader_line(reference->reader),
                      reference->mapped.texts.count ? "--map for" : "formula", mapped->name);
}

MapFormula reference_formula(const Reference *reference, int column)
{
    const ReferenceColumn *mapped = &reference->columns.items[column];
    if (!mapped->setting)
        return (MapFormula){0};
    return (MapFormula){mapped->program, mapped->inputs + reference->parameters.count,
                        mapped->sources.count};
}

bool reference_is_gap(const Reference *reference, int column)
{
    const ReferenceColumn *mapped = &reference->columns.items[column];
    FOR_EACH (source, mapped->sources)
        if (spelling_is_gap(reader_text(reference->reader, *source)))
            return true;
    return !mapped->program && spelling_is_gap(reader_text(reference->reader, column));
}

bool reference_cell(const Reference *reference, int column, Cell *cell, Error *error)
{
    const ReferenceColumn *mapped = &reference->columns.items[column];
    if (!mapped->program)
        return reader_cell(reference->reader, column, cell, error);
    *cell = (Cell){NAN, reference_is_gap(reference, column) ? "" : NULL};
    return cell->text || evaluate(reference, mapped, &cell->number, error);
}

bool reference_number(const Reference *reference, int column, double *value, Error *error)
{
    const ReferenceColumn *mapped = &reference->columns.items[column];
    return mapped->program ? evaluate(reference, mapped, value, error)
                           : reader_number(reference->reader, column, value, error);
}

const char *reference_text(const Reference *reference, int column)
{
    return reference->columns.items[column].program ? "" : reader_text(reference->reader, column);
}
