/* The rows on which one check has failed. Only the first is put into words. */
#pragma once

#include "model/model.h"
#include "sim/sink.h"
#include "verify/tolerance.h"

/* Zeroed, it has none. */
typedef struct {
    int64_t count;
    Error first;
} Faults;

/* Counts a fault on `row`. Returns whether it is the first: then `first` holds the place, and the
 * caller describes it with faults_describe(). */
bool faults_count(Faults *faults, const Model *model, const Row *row);
void faults_describe(Faults *faults, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Counts a fault unless the value passes. */
void faults_compare(Faults *faults, const Model *model, const Row *row, const char *column,
                    Tolerance tolerance, double expected, double actual);
