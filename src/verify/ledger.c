#include "verify/ledger.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    BodyId body; /* First, so that a BodyId will do as the key. */
    int64_t counters[];
} Entry;

static int compare_bodies(const void *a, const void *b)
{
    return body_id_order(*(const BodyId *)a, *(const BodyId *)b);
}

int64_t *ledger_counters(Ledger *ledger, BodyId body)
{
    Entry **found = (Entry **)tfind(&body, &ledger->tree, compare_bodies);
    if (found)
        return (*found)->counters;
    Entry *entry = memory_allocate(1, sizeof *entry + ledger->width * sizeof(int64_t));
    entry->body = body;
    if (!tsearch(entry, &ledger->tree, compare_bodies))
        memory_exhausted();
    return entry->counters;
}

static void drop(Ledger *ledger, Entry *entry)
{
    tdelete(entry, &ledger->tree, compare_bodies);
    free(entry);
}

void ledger_mark_ended(Ledger *ledger, BodyId body)
{
    buffer_append(&ledger->ended, &body, sizeof body);
}

void ledger_drop_ended(Ledger *ledger)
{
    for (size_t offset = 0; offset < ledger->ended.size; offset += sizeof(BodyId)) {
        Entry **found =
            (Entry **)tfind(ledger->ended.bytes + offset, &ledger->tree, compare_bodies);
        if (found)
            drop(ledger, *found);
    }
    ledger->ended.size = 0;
}

void ledger_free(Ledger *ledger)
{
    while (ledger->tree)
        drop(ledger, *(Entry **)ledger->tree);
    buffer_free(&ledger->ended);
}
