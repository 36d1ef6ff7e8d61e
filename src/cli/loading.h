/* What every command that runs a scenario shares. */
#pragma once

#include "cli/arguments.h"
#include "scenario/scenario.h"

/* --dt, --duration, --integrator, --seed, --set and --threads. */
extern const Option scenario_options[];

static inline Texts texts_of(TextList list)
{
    return (Texts){list.items, list.count};
}

/* Those options, and --columns, --body and --at where the command has them. */
LoadOptions loading_options(const Arguments *arguments);

bool loading_thread_count(const Arguments *arguments, int *count, Error *error);

/* Reads and loads a scenario. Returns NULL on failure. */
Model *loading_model(const char *path, const LoadOptions *options, Error *error);
