/* A convergence study in words. */
#pragma once

#include "verify/convergence.h"

/* Appends whole lines. `goal` is the error in position for which a dt is sought. */
void convergence_report_write(const Convergence *convergence, double goal, Buffer *report);
