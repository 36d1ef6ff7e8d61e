#include "verify/convergence.h"

#include "base/elementary.h"
#include "base/number.h"

#include <float.h>
#include <inttypes.h>

static double error_at(const Convergence *convergence, int level)
{
    return convergence->levels[level].errors[OF_POSITION];
}

static bool is_rounding(const Convergence *convergence)
{
    return error_at(convergence, 0) <= convergence->rounding;
}

static bool has_full_order(const Convergence *convergence)
{
    return convergence->order >= convergence->integrator->order - 0.3;
}

static void write_errors(const Convergence *convergence, Buffer *report)
{
    const Level *levels = convergence->levels;
    buffer_format(report, "%-14s%-16s%s\n", "dt", "position error", "velocity error");
    for (const Level *level = levels; level < levels + convergence->level_count; level++)
        buffer_format(report, "%-14.6g%-16.3g%.3g\n", level->dt, level->errors[OF_POSITION],
                      level->errors[OF_VELOCITY]);
    buffer_format(report, "estimated error at dt %.6g: %.3g in position", levels->dt,
                  error_at(convergence, 0));
    if (!is_rounding(convergence))
        buffer_format(report, ", for body \"%s\" at t = %s", convergence->worst_body.bytes,
                      number_text(convergence->worst_time).text);
    buffer_format(report, "\n");
    if (convergence->unpaired)
        buffer_format(report,
                      "left out: %" PRId64 " of the rows, as a body ends on another step in the "
                      "reference run\n",
                      convergence->unpaired);
}

static void write_plain_order(const Convergence *convergence, Buffer *report)
{
    const Integrator *integrator = convergence->integrator;
    double order = convergence->order;
    if (isnan(order)) {
        buffer_format(report, "observed order: none; %s\n",
                      is_rounding(convergence) ? "the positions agree to rounding"
                      : convergence->is_contradicted
                          ? "the finer runs agree with each other to rounding"
                          : "the finer runs agree to rounding, so try a larger --dt to see it");
        return;
    }
    buffer_format(report, "observed order: %.2f (%s has order %d)\n", order, integrator->about.name,
                  integrator->order);
    if (!has_full_order(convergence))
        buffer_format(report, "the order is low, so these estimates are rough: dt is too coarse, "
                              "or an impact, a stop, a birth or a jump in a force limits it\n");
}

static void write_adaptive_finding(const Convergence *convergence, Buffer *report)
{
    double tolerated = convergence_tolerated(convergence->tolerance, convergence->extent);
    buffer_format(report, "observed order: none; accurate chooses its own steps, and ");
    if (convergence->outlier)
        buffer_format(report, "a finer run is worse than this one\n");
    else if (is_rounding(convergence))
        buffer_format(report, "the positions agree to rounding\n");
    else if (error_at(convergence, 0) <= tolerated)
        buffer_format(report, "the error is at the level of its tolerance, %.3g\n",
                      convergence->tolerance);
    else
        buffer_format(
            report, "the error is far above its tolerance, %.3g\n%s\n", convergence->tolerance,
            error_at(convergence, convergence->level_count - 1) < error_at(convergence, 0) / 100
                ? "a finer dt removes it: errors add up over long steps"
                : "a finer dt does not remove it: errors add up, as in a long orbit or chaotic "
                  "motion");
}

/* To two significant digits. */
static double rounded_down(double value)
{
    double unit = elementary(ELEMENTARY_POW, 10, floor(elementary(ELEMENTARY_LOG10, value, 0)) - 1);
    return floor(value / unit) * unit;
}

/* From the finest level that misses the goal. */
static void write_extrapolation(const Convergence *convergence, int level, double goal,
                                Buffer *report)
{
    double observed = convergence->order;
    double order = lesser(observed, convergence->integrator->order);
    double shrink =
        0.9 * elementary(ELEMENTARY_POW, goal / error_at(convergence, level), 1 / order);
    /* Rounding errors wander, so they grow with the root of the number of steps. */
    double steps = convergence->duration / (convergence->levels[level].dt * shrink);
    if (observed < 0.5)
        buffer_format(report, "no dt can be named, as the error does not fall steadily; try more "
                              "--levels, or the integrator \"accurate\"\n");
    else if (!(steps <= 1e12) || DBL_EPSILON * convergence->extent * sqrt(steps) > goal)
        buffer_format(report, "no dt will do, as rounding would outgrow that\n");
    else
        buffer_format(report, "use dt %.2g\n",
                      rounded_down(convergence->levels[level].dt * shrink));
}

static bool meets(const Level *level, double goal)
{
    return level->errors[OF_POSITION] <= goal && !level->ends_apart;
}

/* Whether the runs leave a doubt that bars all advice. `missing` is as in write_advice(). */
static bool write_doubt(const Convergence *convergence, int missing, double goal, Buffer *report)
{
    int last = convergence->level_count - 1;
    if (*convergence->no_reference.message)
        buffer_format(report, "no dt can be named, as accurate cannot confirm these runs: %s\n",
                      convergence->no_reference.message);
    else if (convergence->levels[last].ends_apart && error_at(convergence, last) <= goal)
        buffer_format(report, "no dt tried will do, as a body ends at another time under accurate; "
                              "try more --levels\n");
    else if (convergence->is_contradicted && missing == last)
        buffer_format(report,
                      "no dt tried will do, as accurate differs from them all: they step over a "
                      "thin region or a short pulse, or are all late for an impact or a stop; use "
                      "the integrator \"accurate\", or try more --levels\n");
    else if (convergence->outlier || (convergence->is_unsettled && missing < 0))
        buffer_format(report,
                      "no dt can be named, as the run at dt %.6g differs from the coarser ones "
                      "unexplained; it may touch a narrow pulse, so try more --levels\n",
                      convergence->levels[convergence->outlier ? convergence->outlier : last].dt);
    else
        return false;
    return true;
}

static void write_advice(const Convergence *convergence, double goal, Buffer *report)
{
    const Level *levels = convergence->levels;
    int missing = convergence->level_count - 1; /* The finest level that misses the goal, or -1. */
    while (missing >= 0 && meets(&levels[missing], goal))
        missing--;
    buffer_format(report, "for an error within %.3g: ", goal);
    if (write_doubt(convergence, missing, goal, report))
        return;
    bool is_adaptive = convergence->integrator->is_continuous;
    if (missing < 0)
        buffer_format(report, "dt %.6g will do\n", levels->dt);
    /* Between two levels, only an error that follows the method's order can be interpolated. */
    else if (missing + 1 < convergence->level_count &&
             (is_adaptive || levels[missing].ends_apart || !has_full_order(convergence)))
        buffer_format(report, "use dt %.6g\n", levels[missing + 1].dt);
    else if (!is_adaptive)
        write_extrapolation(convergence, missing, goal, report);
    else if (error_at(convergence, missing) <= convergence->rounding)
        buffer_format(report, "no dt will do, as rounding would outgrow that\n");
    else
        buffer_format(report, "no dt tried will do; lower the scenario's \"tolerance\", or try "
                              "more --levels\n");
}

void convergence_report_write(const Convergence *convergence, double goal, Buffer *report)
{
    write_errors(convergence, report);
    if (convergence->integrator->is_continuous)
        write_adaptive_finding(convergence, report);
    else
        write_plain_order(convergence, report);
    write_advice(convergence, goal, report);
}
