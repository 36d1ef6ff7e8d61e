/* When an emitter's bodies are born. */
#pragma once

#include "scenario/reader.h"

const Emitter *read_emitter(Reader *reader, const Value *entry);
