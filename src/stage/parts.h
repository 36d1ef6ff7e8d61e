/* The steps from a model to a figure. Only this folder includes it. */
#pragma once

#include "model/plan.h"
#include "plot/figure.h"
#include "sim/sink.h"

/* tracks.c: the motion. */

/* A sheet's first columns. Each link that can be cut has one more, and then come the model's. */
enum { TRACK_TIME, TRACK_POSITION, TRACK_RADIUS = TRACK_POSITION + 3, TRACK_CUTS };

typedef struct {
    const Model *model;
    Plan plan;
    Sheet sheet;
    LIST(BodyId) ids; /* By the sheet's body. */
    RowList *rows;    /* The same, in order of time. */
    int *cut_columns; /* By link; 0 if it cannot be cut. */
    int first_chosen; /* The sheet's column for the first of the model's. */
} Tracks;

/* Runs the model, with points close enough for smooth lines. */
bool tracks_record(Tracks *tracks, const Figure *figure, int thread_count, Error *warning,
                   Error *error);

/* A column's greatest value less its least, however small that is. */
double tracks_spread(const Tracks *tracks, int column);

static inline double tracks_value(const Tracks *tracks, int column, int row)
{
    return tracks->sheet.columns.items[column]->values[row];
}

static inline Vec3 tracks_position(const Tracks *tracks, int row)
{
    return (Vec3){tracks_value(tracks, TRACK_POSITION, row),
                  tracks_value(tracks, TRACK_POSITION + 1, row),
                  tracks_value(tracks, TRACK_POSITION + 2, row)};
}

/* view.c: the plane to draw. */

/* A point (a, b) of the picture is origin + a across + b up. Against time, `across` is zero. */
typedef struct {
    Vec3 origin, across, up;
    int axes[2]; /* The coordinate along each; or one of those below. */
    bool is_upside_down;
    bool is_side;       /* The scene's vertical runs up or down the page. */
    bool is_from_above; /* Or from below. */
    bool is_globe;      /* The whole Earth shows. */
    Vec3 centre;        /* Of the Earth. */
    double radius;
} View;

enum { VIEW_OBLIQUE = -1, VIEW_TIME = -2 };

typedef enum { VIEW_ANY, VIEW_ALONG_AXES, VIEW_NOT_OF_TIME, VIEW_OF_TIME } ViewWish;

/* The view that shows the most of the motion. */
View view_choose(const Tracks *tracks, ViewWish wish);

/* Of two coordinates, or of VIEW_TIME and one. */
View view_along(const Tracks *tracks, int across, int up);

static inline Point view_project(const View *view, Vec3 point)
{
    return (Point){vec3_dot(point, view->across), vec3_dot(point, view->up)};
}

static inline Vec3 view_point(const View *view, Point point)
{
    return vec3_add_scaled(vec3_add_scaled(view->origin, view->across, point.x), view->up, point.y);
}

/* What the two files below work from. */
typedef struct {
    Arena *arena;
    const Tracks *tracks;
    const Scene *scene;
    const View *view;
    const double *record; /* The run's, with no body in it. */
} Stage;

static inline Vec3 stage_evaluate(const Scene *scene, NodeVector vector, const double *record)
{
    return (Vec3){scene_evaluate(scene, vector.axes[0], record),
                  scene_evaluate(scene, vector.axes[1], record),
                  scene_evaluate(scene, vector.axes[2], record)};
}

/* rigging.c: what belongs to bodies. */

/* Adds sizes, anchors, attractors, links, rails and emitters. The panel's first series must be
 * the sheet's bodies. */
void rigging_add(const Stage *stage, Panel *panel);

/* scenery.c: what stands still. */

/* Has the panel show the ground, walls and regions that are near its series. */
void scenery_invite(const Stage *stage, Panel *panel);

/* Adds them as patches, to a panel that has its frame. */
void scenery_add(const Stage *stage, Panel *panel);

/* terrain.c: a ground of any shape, from the side. */

typedef struct Terrain Terrain;

/* NULL if the view has no such ground. */
Terrain *terrain_create(const Stage *stage);

/* Where the ground is along the line at `across`, held within `range`. NaN where there is none. */
double terrain_height(Terrain *terrain, double across, Extent range);

/* Adds the part of the ground that lies in a box. */
void terrain_add(Terrain *terrain, Panel *panel, Box box);
