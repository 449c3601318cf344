#include <math.h>

#include "experiment.h"
#include "harness.h"

/* 2022-01-01, at which every cycle of the experiment begins. */
#define MIDNIGHT (1640995200 * SECOND)

static double value_of(const char *path, uint64_t seed, int64_t after_midnight)
{
    for (size_t i = 0; i < EXPERIMENT_SIZE; i++)
        if (strcmp(EXPERIMENT[i].path, path) == 0)
            return signal_value(&EXPERIMENT[i], seed, i, MIDNIGHT + after_midnight);
    fail_msg("no sensor %s", path);
    return NAN;
}

static void a_load_value_holds_its_tick_and_index(void **state)
{
    assert_true(load_value(7, 3) == 3145735);
    assert_true(load_value(0, 1048576) == 0);
    assert_true(load_value(1048575, 5 * 1048576 - 1) == 0x1p40 - 1);
}

static void the_seed_and_the_time_choose_the_value(void **state)
{
    const char *path = "Cryostat/BathTemperature";
    double value = value_of(path, 1, 0);
    assert_true(value_of(path, 2, 0) != value);
    assert_true(value_of(path, 1, EXPERIMENT_TICK) != value);
    assert_true(value_of(path, 1, 0) == value);
}

static void every_sensor_changes_and_suits_its_kind(void **state)
{
    for (size_t i = 0; i < EXPERIMENT_SIZE; i++) {
        const Signal *signal = &EXPERIMENT[i];
        assert_int_equal(signal->period % EXPERIMENT_TICK, 0);
        assert_int_equal(signal->unit != NULL, signal->kind == KIND_DOUBLE);
        double low = INFINITY, high = -INFINITY;
        for (int64_t time = MIDNIGHT; time < MIDNIGHT + 60 * MINUTE; time += SECOND) {
            double value = signal_value(signal, 1, i, time);
            assert_true(isfinite(value) && (signal->kind == KIND_DOUBLE || value == floor(value)));
            low = fmin(low, value);
            high = fmax(high, value);
        }
        assert_true(low < high);
        if (strstr(signal->path, "Temperature") || strstr(signal->path, "Pressure") || strstr(signal->path, "Level"))
            assert_true(low > 0);
    }
}

static void helium_boils_off_and_is_refilled_through_the_valve(void **state)
{
    assert_float_equal(value_of("Cryostat/HeliumLevel", 1, 0), 90, 0.2);
    assert_float_equal(value_of("Cryostat/HeliumLevel", 1, 27 * MINUTE), 45, 0.2);
    assert_float_equal(value_of("Cryostat/HeliumLevel", 1, 29 * MINUTE), 75, 0.2);
    assert_true(value_of("Cryostat/FillValveOpen", 1, 26 * MINUTE) == 0);
    assert_true(value_of("Cryostat/FillValveOpen", 1, 28 * MINUTE) == 1);
}

static void the_magnets_ramp_as_their_state_says(void **state)
{
    const struct {
        int64_t minute;
        const char *name;
        double current, voltage;
    } moments[] = {{0, "Off", 0, 0}, {2, "RampingUp", 155, 2.4}, {5, "AtField", 310, 0}, {9, "RampingDown", 155, -2.4}};
    for (size_t i = 0; i < COUNT(moments); i++) {
        int64_t time = moments[i].minute * MINUTE;
        assert_string_equal(state_name(value_of("Magnets/State", 1, time)), moments[i].name);
        assert_float_equal(value_of("Magnets/Source/Current", 1, time), moments[i].current, 0.02);
        assert_float_equal(value_of("Magnets/Source/Voltage", 1, time), moments[i].voltage, 0.02);
    }
}

static void the_excursion_takes_the_last_quarter_of_each_minute(void **state)
{
    assert_string_equal(WARMING_COLD_PLATE.path, EXPERIMENT[0].path);
    for (int64_t time = MIDNIGHT; time < MIDNIGHT + 5 * MINUTE; time += SECOND) {
        double normal = signal_value(&EXPERIMENT[0], 1, 0, time), warming = signal_value(&WARMING_COLD_PLATE, 1, 0, time);
        assert_float_equal(normal, 4.2, 0.06);
        assert_true(time % MINUTE <= 45 * SECOND ? warming == normal : warming > 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_value_holds_its_tick_and_index),
        cmocka_unit_test(the_seed_and_the_time_choose_the_value),
        cmocka_unit_test(every_sensor_changes_and_suits_its_kind),
        cmocka_unit_test(helium_boils_off_and_is_refilled_through_the_valve),
        cmocka_unit_test(the_magnets_ramp_as_their_state_says),
        cmocka_unit_test(the_excursion_takes_the_last_quarter_of_each_minute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
