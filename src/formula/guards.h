/* Makes formulas smooth by holding their switches still.
 *
 * Each switch that can flip during a run gets an input: the piece to hold. NaN there lets the
 * switch follow its operands. Its margin is positive while the piece held is the true one, and
 * passes through zero where the switch should flip. */
#pragma once

#include "formula/graph.h"

typedef struct {
    int input;
    bool is_sign;     /* Its pieces are -1, 0 (on the boundary) and 1. Others count up by one. */
    bool is_floor;    /* Its pieces are 1 wide. */
    bool is_equality; /* A formula asks whether this sign is 0. */
    Node piece;       /* The one in force. */
    Node margin;      /* NaN where the operands have no value. */
    Node argument;    /* The signed distance above the boundary at or below the piece. */
} Guard;

typedef struct {
    LIST(Guard) all;
    int leading_count; /* This many come first, and are those that the leading roots read. */
} Guards;

/* A node whose value matters except where `excludes` is 1. That must never change for a lane. */
typedef struct {
    Node node, excludes;
} Concern;

typedef LIST(Concern) Concerns;

typedef struct {
    NodeList roots;
    int leading_root_count;
    Traits varying;
    int first_input; /* The guards take consecutive inputs from here. */
    /* A guard has no margin in a lane that all its concerns exclude. One with none always has. */
    Concerns concerns;
    Traits time; /* Those of input 0, the time. They are among `varying`. */
    Node dt;     /* The longest step. */
} GuardOptions;

/* Rewrites the roots in place. */
Guards guards_hold(Graph *graph, const GuardOptions *options);
