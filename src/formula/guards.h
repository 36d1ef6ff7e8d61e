/* Makes formulas smooth by holding their switches still.
 *
 * Each switch that can flip during a run becomes a guard, with an input that holds the number of
 * its smooth piece. Its margin is the event function: positive while that piece is the true one,
 * and zero where the switch should flip. */
#pragma once

#include "formula/graph.h"

typedef struct {
    int input;
    Node source;      /* The switch that it stands for. */
    bool is_sign;     /* Its pieces are -1, 0 (on the boundary) and 1. Others count up by one. */
    bool is_watched;  /* An event's condition reads it. */
    bool is_equality; /* That condition asks whether this sign is 0. */
    bool reads_velocity;
    Node argument;        /* The signed distance above the boundary at or below the piece. */
    OperationArray knots; /* Of a table that has no steps. Otherwise it is empty. */
    Node abscissa;        /* What that table is looked up at, in the held form. */
} Guard;

typedef LIST(Guard) Guards;

/* A node whose value matters except where `excludes` is 1. That must never change for a lane. */
typedef struct {
    Node node, excludes;
} Concern;

typedef LIST(Concern) Concerns;

typedef struct {
    NodeList roots;
    int leading_root_count; /* The roots that can alter the motion come first. */
    NodeList conditions;    /* Those that are events' conditions. */
    /* A guard has no margin in a lane that all its concerns exclude. One with none always has. */
    Concerns concerns;
    int first_input;                /* The guards take consecutive inputs from here. */
    Traits varying, time, velocity; /* The last two are among the first. */
    Node t, held_time;              /* Input 0, and a time within the substep that stays put. */
    Node creep;                     /* The least speed that a formula divides by. */
} GuardOptions;

/* The roots come in two forms, which give the same bits. In `held` each switch is its input, so
 * whatever follows from the pieces alone, such as a table's segment, is worked out once and not in
 * every stage. In `live`, a switch whose input is NaN follows its operands. Both end with each
 * guard's piece and margin. */
typedef struct {
    NodeList held, live;
    Guards guards;
    int leading_count; /* This many guards come first, and are those that the leading roots read. */
    /* A continuous table of time needs no guard, as its knots are known beforehand. This is when
     * the first of them after `held_time` is due. */
    Node next_knot;
} Guarded;

Guarded guards_hold(Graph *graph, const GuardOptions *options);

/* The margin of the switch `source`, with these operands, while it is held on `piece`. */
Node guards_margin(Graph *graph, GraphNode source, const Node *operands, Node piece);
