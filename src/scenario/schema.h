/* The key tables as a JSON Schema, in draft 7, which most editors read. */
#pragma once

/* Release it with free(). */
char *schema_text(void);
