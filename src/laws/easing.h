/* A root in a height has no tangent plane where it is zero: at the tip of a cone, or the vertical
 * lip of a half-pipe. So it is eased there, within a width that is a tiny share of its own size. */
#pragma once

#include "laws/scene.h"

typedef struct {
    int first_field; /* Each width is held in a field, so that it is steady during a substep. */
    NodeList widths; /* What they should be, where the body is. */
} Easings;

/* The formula with its roots of the position eased. Each adds a field to the scene. */
Node easing_apply(Scene *scene, Node node, Easings *easings);

/* The size that sets the rounding in a formula of the position. A move onto a slope mixes the
 * coordinates, so each is only as exact as the whole position, and as the way that a step goes. */
Node easing_size(const Scene *scene, Node node);
