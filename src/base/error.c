#include "base/error.h"

#include <stdio.h>

void error_set_list(Error *error, ErrorKind kind, const char *format, va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    error->kind = kind;
    /* Messages quote users' text, which must neither break the line nor steer the terminal. */
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
}

void error_set(Error *error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, kind, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...)
{
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    Error cause = *error;
    error_set(error, cause.kind, "%s: %s", place, cause.message);
}
