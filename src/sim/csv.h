/* Rows and events as CSV text. */
#pragma once

#include "model/model.h"
#include "sim/sink.h"

typedef struct CsvFormat CsvFormat;

/* `digits` is 0 for the shortest text that reads back exactly. */
const CsvFormat *csv_format_create(Arena *arena, const Model *model, Columns columns, int digits);

/* Each appends whole lines, and may be called from any thread. */
void csv_write_header(const CsvFormat *format, Buffer *text);
void csv_write_rows(const CsvFormat *format, const Rows *rows, Buffer *text);
void csv_write_event_header(Buffer *text);
void csv_write_event(const CsvFormat *format, const Event *event, Buffer *text);

/* Single fields, each followed by a comma. csv_end_line() turns the last into the line's end. */
void csv_put_number(const CsvFormat *format, double value, Buffer *text);
void csv_put_whole(int64_t value, Buffer *text);
void csv_put_body(const CsvFormat *format, BodyId body, Buffer *text);
void csv_put_text(const char *field, Buffer *text);
void csv_end_line(Buffer *text);
