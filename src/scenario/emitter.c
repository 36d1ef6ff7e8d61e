#include "scenario/emitter.h"

#include "scenario/formulas.h"

const Emitter *read_emitter(Reader *reader, const Value *entry)
{
    Emitter *emitter = ARENA_NEW(reader->arena, Emitter, 1);
    emitter->rate = read_plan_key(reader, entry, "rate");
    emitter->from = read_plan_key(reader, entry, "from");
    emitter->until = read_plan_key(reader, entry, "until");
    if (FORMULA(reader->graph, "until < from", emitter->until, emitter->from) == NODE_ONE)
        value_fail(entry, "\"until\" is before \"from\", so its rate would emit nothing");
    Value bursts = value_key(entry, "bursts");
    FOR_ITEMS (item, &bursts) {
        value_open(&item);
        Burst burst;
        burst.time = read_plan_key(reader, &item, "time");
        burst.count = read_plan_key(reader, &item, "count");
        LIST_PUSH(reader->arena, emitter->bursts, burst);
    }
    if (emitter->rate == NODE_ABSENT && !emitter->bursts.count)
        value_fail(entry, "an emitter needs a \"rate\" or \"bursts\"");
    return emitter;
}
