/* Numbers, formulas and vectors, with their keys' defaults and ranges. */
#pragma once

#include "scenario/reader.h"

/* How to read formulas in one place. */
typedef struct {
    Reader *reader;
    const Scope *scope;
    Node applies; /* A value's range matters only where this is 1. */
    /* Where random draws are allowed: whose they are, and the value that their keys are within. */
    const Draws *draws;
    const Value *owner;
    Node (*equality)(void *context, Node sign); /* As in FormulaContext. */
    void *equality_context;
    const char *advice;   /* Ends the message about an unknown name that is like no other. */
    const Scope *columns; /* Those of a body's file, which stand for keys that are left out. */
    const int *group;     /* For a formula that one group follows all the time: its number. */
    bool is_trial; /* The formula is read only to see its form, and demands nothing of a run. */
} Setting;

static inline Setting setting_of(Reader *reader, const Scope *scope)
{
    return (Setting){.reader = reader,
                     .scope = scope,
                     .applies = NODE_ONE,
                     .advice = "; define it in \"parameters\", or see `trajsim help formulas`"};
}

/* A scalar that was left out gives its key's default, or NODE_ABSENT. A vector gives up or zero. */
Node read_scalar(const Setting *setting, const Value *value);
NodeVector read_vector(const Setting *setting, const Value *value);

/* The same, for a key of an opened object. */
Node read_scalar_key(const Setting *setting, const Value *object, const char *name);
NodeVector read_vector_key(const Setting *setting, const Value *object, const char *name);

/* Checks no range. `place` is for messages, and names the random draws. */
Node read_formula(const Setting *setting, const Value *place, const char *text);

/* After a trial reading of a formula that a group turns out to follow all the time. */
void require_tables_of_group(Setting setting, const Value *formula, int group);

/* A value that goes into the plan: one for all the bodies of a run. */
Node read_plan_value(Reader *reader, const Value *value);
Node read_plan_key(Reader *reader, const Value *object, const char *name);

/* Adds a Requirement to the scene. One that can never hold fails the load. */
void require(Reader *reader, const Value *place, Node holds, Node quoted, const char *demand);

/* The same, that `v` is in the range of the value's key. */
void require_range(const Setting *setting, const Value *value, Node v);

/* A stand-in for a text that came from the command line. `json` is room for it. */
Value value_of_option(Reader *reader, const char *option, const char *text, const Key *key,
                      cJSON *json);
