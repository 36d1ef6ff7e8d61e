#include "base/memory.h"
#include "base/random.h"
#include "dynamics/reaction.h"
#include "support/unit.h"

static Arena arena;
static Solver solver = {.arena = &arena};

TEST(a_groove_shares_the_weight_between_its_sides)
{
    const Vec3 normals[] = {{0.6, 0, 0.8}, {-0.6, 0, 0.8}};
    Reaction reaction = reaction_find(&solver, normals, (double[]){-8, -8}, 2, 0);
    assert_int_equal(reaction.corner.surfaces.count, 2);
    assert_near(reaction.push.x, 0, 1e-14);
    assert_near(reaction.push.z, 10, 1e-14);
}

TEST(a_plane_that_would_have_to_pull_lets_go)
{
    /* Pushed into a ramp hard enough, a body leaves the floor. */
    const Vec3 normals[] = {{0, 0, 1}, {-0.6, 0, 0.8}}, force = {50, 0, -10};
    double values[] = {vec3_dot(force, normals[0]), vec3_dot(force, normals[1])};
    Reaction reaction = reaction_find(&solver, normals, values, 2, 0);
    assert_int_equal(reaction.corner.surfaces.count, 1);
    assert_int_equal(reaction.corner.surfaces.items[0], 1);
}

static Vec3 random_vector(int trial, int number)
{
    return (Vec3){2 * random_uniform(0, trial, number) - 1,
                  2 * random_uniform(1, trial, number) - 1,
                  2 * random_uniform(2, trial, number) - 1};
}

/* The projection onto a cone lies in it, and at right angles to what was taken away. */
TEST(any_funnel_gives_the_nearest_free_direction)
{
    for (int trial = 0; trial < 2000; trial++) {
        Vec3 normals[6], force = random_vector(trial, COUNT_OF(normals));
        double values[COUNT_OF(normals)];
        for (int plane = 0; plane < COUNT_OF(normals); plane++) {
            normals[plane] = vec3_unit(vec3_add(random_vector(trial, plane), (Vec3){0, 0, 1.2}));
            values[plane] = vec3_dot(force, normals[plane]);
        }
        Vec3 push = reaction_find(&solver, normals, values, COUNT_OF(normals), 1e-14).push;
        Vec3 left = vec3_add(force, push);
        for (int plane = 0; plane < COUNT_OF(normals); plane++)
            assert_true(vec3_dot(left, normals[plane]) > -1e-9);
        assert_near(vec3_dot(left, push), 0, 1e-9);
    }
}

TEST(a_trio_survives_its_field)
{
    Trio trio = trio_unpack(trio_pack((Trio){3, {TRIO_LIMIT - 1, 0, 77}}));
    assert_int_equal(trio.count, 3);
    assert_memory_equal(trio.items, ((int[]){TRIO_LIMIT - 1, 0, 77}), sizeof trio.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_groove_shares_the_weight_between_its_sides),
        cmocka_unit_test(a_plane_that_would_have_to_pull_lets_go),
        cmocka_unit_test(any_funnel_gives_the_nearest_free_direction),
        cmocka_unit_test(a_trio_survives_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
