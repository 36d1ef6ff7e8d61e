#include "cli/loading.h"

#include "base/pool.h"

const Option scenario_options[] = {
    {.name = "dt", .value = "SECONDS", .help = "Use this step. A formula such as 1/60 will do."},
    {.name = "duration", .value = "SECONDS", .help = "Run for this long."},
    {.name = "integrator",
     .value = "NAME",
     .help = "accurate, semi_implicit_euler, euler, verlet or rk4."},
    {.name = "seed", .value = "N", .help = "Seed the random draws with this."},
    {.name = "set", .value = "NAME=VALUE", .repeats = true, .help = "Give a parameter this value."},
    {.name = "threads", .value = "N", .help = "Use this many threads. The default is all cores."},
    {0},
};

LoadOptions loading_options(const Arguments *arguments)
{
    return (LoadOptions){
        .dt = arguments_text(arguments, "dt"),
        .duration = arguments_text(arguments, "duration"),
        .integrator = arguments_text(arguments, "integrator"),
        .seed = arguments_text(arguments, "seed"),
        .settings = texts_of(arguments_all(arguments, "set")),
        .columns = texts_of(arguments_list(arguments, "columns")),
        .bodies = texts_of(arguments_all(arguments, "body")),
        .stop_at = arguments_text(arguments, "at"),
    };
}

bool loading_thread_count(const Arguments *arguments, int *count, Error *error)
{
    int64_t wanted = pool_processor_count();
    bool is_valid = arguments_whole(arguments, "threads", 1, POOL_MOST_THREADS, &wanted, error);
    *count = (int)wanted;
    return is_valid;
}

Model *loading_model(const char *path, const LoadOptions *options, Error *error)
{
    Source source;
    Model *model =
        source_read(&source, path, error) ? scenario_load(&source, options, error) : NULL;
    source_free(&source);
    return model;
}
