#include "base/bracket.h"

#include <assert.h>
#include <math.h>

static SearchPoint point_at(const Bracket *bracket, double x)
{
    return (SearchPoint){x, bracket->function(bracket->context, x)};
}

static bool is_narrow(const Bracket *bracket)
{
    double left = bracket->left.x, right = bracket->right.x;
    return right - left <= bracket->relative * fmax(fabs(left), fabs(right)) ||
           right - left <= bracket->absolute;
}

static bool is_inside(const Bracket *bracket, double x)
{
    return x > bracket->left.x && x < bracket->right.x;
}

/* False position, with a halving whenever it has not done as well as one. */
void bracket_root(Bracket *bracket, double target)
{
    SearchPoint *left = &bracket->left, *right = &bracket->right;
    assert(!(left->y < target && right->y < target) && !(left->y > target && right->y > target));
    double earlier_width = INFINITY;
    while (!is_narrow(bracket) && left->y != target && right->y != target) {
        double width = right->x - left->x, middle = left->x + width / 2;
        double x = left->x + width * ((target - left->y) / (right->y - left->y));
        bool halves = width > earlier_width / 2 || !is_inside(bracket, x);
        earlier_width = halves ? INFINITY : width;
        SearchPoint next = point_at(bracket, halves ? middle : x);
        /* A gap in the bracket: the root may still be on either side of it. */
        for (int sixteenth = 1; isnan(next.y) && sixteenth < 16; sixteenth += 2)
            next = point_at(bracket, left->x + width * sixteenth / 16);
        if (isnan(next.y) || !is_inside(bracket, next.x))
            return;
        *((next.y < target) == (left->y < target) ? left : right) = next;
    }
}

/* Golden section. */
SearchPoint bracket_minimum(Bracket *bracket, SearchPoint best)
{
    const double golden = 0.3819660112501051; /* (3 - sqrt(5)) / 2 */
    SearchPoint *left = &bracket->left, *right = &bracket->right;
    assert(left->x <= best.x && best.x <= right->x);
    while (!is_narrow(bracket)) {
        double longer = (best.x - left->x > right->x - best.x ? left : right)->x - best.x;
        double step = golden * longer;
        if (best.x + step == best.x)
            break;
        SearchPoint next = point_at(bracket, best.x + step);
        if (next.y < best.y) {
            *(step > 0 ? left : right) = best;
            best = next;
        } else {
            *(step > 0 ? right : left) = next;
        }
    }
    return best;
}
