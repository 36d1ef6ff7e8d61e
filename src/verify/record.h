/* A row as a comparison sees it, and queues of rows that wait for their partners. */
#pragma once

#include "verify/tally.h"

typedef struct Record {
    struct Record *next;
    Place place;
    Cell cells[]; /* One for each compared column. */
} Record;

/* Room for record_read(). */
Record *record_create(const Comparison *comparison);

/* Reads the next row of one file. The record's texts last until that file's next row. */
ReadResult record_read(const Comparison *comparison, Side side, Record *record, Error *error);

/* A zeroed queue is empty. */
typedef struct {
    Record *first, *last;
} RecordQueue;

/* Appends a copy that has its own texts. */
void record_push(RecordQueue *queue, const Comparison *comparison, const Record *record);

/* Frees the first record. */
void record_pop(RecordQueue *queue);
