#include "model/group.h"

#include <inttypes.h>

const char *group_body_name(const Group *group, int64_t index, Buffer *buffer)
{
    buffer_format(buffer, "%s", group->row_names ? group->row_names[index] : group->name);
    if (group->is_numbered && !group->row_names)
        buffer_format(buffer, ".%" PRId64, index);
    return buffer->bytes;
}
