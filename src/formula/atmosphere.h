/* The US Standard Atmosphere 1976 (NOAA, NASA and the US Air Force, NOAA-S/T 76-1562). */
#pragma once

#include "formula/graph.h"

typedef struct {
    Node density, pressure, temperature;
    Node held_temperature; /* Stays above 86 km as it is there, for sound and viscosity. */
} Atmosphere;

/* `height` is geometric, and above sea level. Above 1,000 km is a vacuum. */
Atmosphere atmosphere_at(Graph *graph, Node height);
