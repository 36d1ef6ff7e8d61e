#include "base/suggestion.h"

#include "base/order.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, in any letter case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int by_gap = lesser_whole(cost[i - 1][j], cost[i][j - 1]) + 1;
            int by_replacing = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            cost[i][j] = lesser_whole(by_gap, by_replacing);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = lesser_whole(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *known)
{
    size_t typed_length = strlen(suggestion->typed), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    int distance = edit_distance(suggestion->typed, (int)typed_length, known, (int)known_length);
    bool is_part = typed_length >= 3 && strstr(known, suggestion->typed);
    bool is_close = is_part || distance <= (int)typed_length / 3;
    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s\"?", suggestion->best);
    return suggestion->text;
}
