/* A failure on its way to the user. Functions that can fail take an Error and return false. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

typedef enum {
    ERROR_NONE,       /* No failure: the message, if there is one, is a warning or a remark. */
    ERROR_INPUT,      /* Bad usage, bad input, or reading or writing failed. */
    ERROR_SIMULATION, /* The input was valid, but its motion could not be computed. */
} ErrorKind;

/* The message is one line: the place, the cause and, where there is one, the fix. */
typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void error_set_list(Error *error, ErrorKind kind, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* Puts "PLACE: " before the message. */
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each is false, for `return FAIL_INPUT(error, ...)`. They are macros so that the compiler and
 * the analyser can see that too. */
#define FAIL_INPUT(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_SIMULATION(error, ...) (error_set(error, ERROR_SIMULATION, __VA_ARGS__), false)
#define FAIL_AT(error, ...) (error_prefix(error, __VA_ARGS__), false)
