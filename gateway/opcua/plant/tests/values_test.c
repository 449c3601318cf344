/* Reads and subscriptions, through a real client. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "experiment.h"
#include "harness.h"

#define PATIENCE (60 * SECOND)

typedef struct {
    size_t index;
    int64_t period, last_time;
    int received, out_of_turn, wrong;
    const Signal *signal; /* NULL in load mode */
} Watch;

static void on_change(UA_Client *client, UA_UInt32 subscription, void *subscription_context, UA_UInt32 item, void *context,
                      UA_DataValue *value)
{
    Watch *watch = context;
    int64_t time = to_micros(value->sourceTimestamp);
    double expected =
        watch->signal ? signal_value(watch->signal, 1, watch->index, time) : load_value(watch->index, time / watch->period);
    watch->out_of_turn += watch->received++ > 0 && time != watch->last_time + watch->period;
    watch->wrong += number_in(value) != expected || value->status != UA_STATUSCODE_GOOD || time % watch->period != 0;
    watch->last_time = time;
}

static void subscribe(UA_NodeId node, double sampling_interval, Watch *watch)
{
    UA_CreateSubscriptionRequest request = UA_CreateSubscriptionRequest_default();
    request.requestedPublishingInterval = 50;
    UA_CreateSubscriptionResponse response = UA_Client_Subscriptions_create(running.client, request, NULL, NULL, NULL);
    UA_MonitoredItemCreateRequest item = UA_MonitoredItemCreateRequest_default(node);
    item.requestedParameters.samplingInterval = sampling_interval;
    item.requestedParameters.queueSize = 10000;
    UA_MonitoredItemCreateResult result = UA_Client_MonitoredItems_createDataChange(
        running.client, response.subscriptionId, UA_TIMESTAMPSTORETURN_SOURCE, item, watch, on_change, NULL);
    assert_good(result.statusCode);
    assert_true(result.revisedSamplingInterval == 0);
    assert_int_equal(result.revisedQueueSize, 10000);
}

static void receive_until(const Watch *watch, int64_t time)
{
    while (watch->last_time < time && now() < time + PATIENCE)
        assert_good(UA_Client_run_iterate(running.client, 20));
    assert_true(watch->last_time >= time);
    assert_int_equal(watch->out_of_turn, 0);
    assert_int_equal(watch->wrong, 0);
}

static void hold_up_the_plant(void)
{
    kill(running.process, SIGSTOP);
    usleep(400 * MILLISECOND);
    kill(running.process, SIGCONT);
}

static void a_subscriber_gets_every_load_tick_once_from_a_late_plant(void **state)
{
    static Watch watches[3];
    const double intervals[] = {0, 7, 1000};
    start_and_connect(ARGUMENTS("--load", "3", "--rate", "200"));
    for (size_t i = 0; i < COUNT(watches); i++) {
        watches[i] = (Watch){.index = i, .period = 5 * MILLISECOND};
        subscribe(load_node(i), intervals[i], &watches[i]);
    }
    hold_up_the_plant();
    for (size_t i = 0; i < COUNT(watches); i++) {
        receive_until(&watches[i], now());
        assert_true(watches[i].received >= 80);
    }
}

static void interval_zero_gets_every_tick_of_the_experiment(void **state)
{
    static Watch watch = {.period = EXPERIMENT_TICK, .signal = &WARMING_COLD_PLATE};
    start_and_connect(ARGUMENTS("--excursion"));
    subscribe(named("Cryostat.ColdPlateTemperature"), 0, &watch);
    hold_up_the_plant();
    receive_until(&watch, now());
    assert_true(watch.received >= 5);
}

static void the_excursion_begins_at_the_chosen_second(void **state)
{
    start_and_connect(ARGUMENTS("--excursion", "--excursion-at", "5"));
    UA_DataValue value = read_value(named("Cryostat.ColdPlateTemperature"));
    assert_true(number_in(&value) == signal_value(&WARMING_COLD_PLATE, 1, 0, to_micros(value.sourceTimestamp) + 40 * SECOND));
    UA_DataValue_clear(&value);
}

static void every_sensor_reads_what_its_signal_says(void **state)
{
    int64_t before = now();
    start_and_connect(ARGUMENTS("--seed", "42"));
    for (size_t i = 0; i < EXPERIMENT_SIZE; i++) {
        const Signal *signal = &EXPERIMENT[i];
        char id[128];
        snprintf(id, sizeof id, "%s", signal->path);
        for (char *slash; (slash = strchr(id, '/')) != NULL;)
            *slash = '.';
        UA_DataValue value = read_value(named(id));
        assert_good(value.status);
        int64_t time = to_micros(value.sourceTimestamp);
        assert_int_equal(time % signal->period, 0);
        assert_in_range(time, before - signal->period, now());
        double expected = signal_value(signal, 42, i, time);
        if (signal->kind == KIND_STATE)
            assert_text(*(UA_String *)value.value.data, state_name(expected));
        else if (signal->kind == KIND_BOOLEAN)
            assert_int_equal(*(UA_Boolean *)value.value.data, expected);
        else if (signal->kind == KIND_COUNTER)
            assert_int_equal(*(UA_UInt32 *)value.value.data, expected);
        else
            assert_true(number_in(&value) == expected);
        UA_DataValue_clear(&value);
    }
}

static void a_sensor_has_a_unit_and_clients_cannot_change_it(void **state)
{
    start_and_connect(ARGUMENTS(NULL));
    UA_DataValue value = read_value(named("Magnets.Pinch.Current.EngineeringUnits"));
    assert_ptr_equal(value.value.type, &UA_TYPES[UA_TYPES_EUINFORMATION]);
    const UA_EUInformation *unit = value.value.data;
    assert_text(unit->displayName.text, "A");
    assert_int_equal(unit->unitId, 4279632);
    UA_DataValue_clear(&value);

    UA_NodeId current = named("Magnets.Pinch.Current");
    UA_Variant zero = {.type = &UA_TYPES[UA_TYPES_DOUBLE], .data = &(double){0}};
    assert_status(UA_Client_writeValueAttribute(running.client, current, &zero), UA_STATUSCODE_BADNOTWRITABLE);
    assert_status(UA_Client_deleteNode(running.client, current, true), UA_STATUSCODE_BADUSERACCESSDENIED);
}

/* Looks for a text in the JSON form of the value. */
static void expect_oddity(const char *id, const char *expected)
{
    UA_DataValue value = read_value(named(id));
    UA_String json = UA_STRING_NULL;
    assert_good(UA_encodeJson(&value, &UA_TYPES[UA_TYPES_DATAVALUE], &json, NULL));
    if (!memmem(json.data, json.length, expected, strlen(expected)))
        fail_msg("expected %s in %s: %.*s", expected, id, (int)json.length, json.data);
    UA_String_clear(&json);
    UA_DataValue_clear(&value);
}

static void the_oddities_hold_every_built_in_type(void **state)
{
    start_and_connect(ARGUMENTS("--oddities"));
    for (int kind = UA_TYPES_BOOLEAN; kind <= UA_TYPES_DIAGNOSTICINFO; kind++) {
        char id[64], type[32];
        snprintf(id, sizeof id, "Oddities.%s", UA_TYPES[kind].typeName);
        snprintf(type, sizeof type, "\"Type\":%d,", kind + 1);
        expect_oddity(id, type);
    }
}

static void the_oddities_arrive_unchanged(void **state)
{
    start_and_connect(ARGUMENTS("--oddities"));
    expect_oddity("Oddities.HugeUInt64", "18446744073709551615");
    expect_oddity("Oddities.HugeInt64", "9007199254740993");
    expect_oddity("Oddities.NaN", "\"Body\":\"NaN\"");
    expect_oddity("Oddities.Matrix", "[1,2,3,4,5,6],\"Dimension\":[2,3]");
    expect_oddity("Oddities.EmptyArray", "\"Body\":[]");
    expect_oddity("Oddities.Bad", "\"Body\":1.0},\"Status\":2156658688");
    expect_oddity("Oddities.GoodWithInfoBits", "\"Body\":3.0},\"Status\":1536");
    expect_oddity("Oddities.NoSourceTime", "1601-01-01T00:00:00Z");
    expect_oddity("Oddities.Year1601", "1601-01-01T00:00:01Z");
    expect_oddity("Oddities.Year9999", "9999-01-01T00:00:00Z");
    expect_oddity("a;b=c 'd' \"e\"/<b>ü温", "\"Body\":8.0}");

    UA_DataValue value = read_value(named("Oddities.LongString"));
    assert_int_equal(((UA_String *)value.value.data)->length, 100000);
    UA_DataValue_clear(&value);
    value = read_value(named("Oddities.Empty"));
    assert_good(value.status);
    assert_null(value.value.type);
}

static void the_late_node_appears_after_three_seconds(void **state)
{
    int64_t before = now();
    start_and_connect(ARGUMENTS("--oddities", "--load", "1", "--max-operations", "1"));
    UA_NodeClass class;
    while (UA_Client_readNodeClassAttribute(running.client, named("Oddities.Late"), &class) != UA_STATUSCODE_GOOD) {
        assert_true(now() < before + PATIENCE);
        usleep(50 * MILLISECOND);
    }
    assert_true(now() >= before + 3 * SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLANT_TEST(a_subscriber_gets_every_load_tick_once_from_a_late_plant),
        PLANT_TEST(interval_zero_gets_every_tick_of_the_experiment),
        PLANT_TEST(the_excursion_begins_at_the_chosen_second),
        PLANT_TEST(every_sensor_reads_what_its_signal_says),
        PLANT_TEST(a_sensor_has_a_unit_and_clients_cannot_change_it),
        PLANT_TEST(the_oddities_hold_every_built_in_type),
        PLANT_TEST(the_oddities_arrive_unchanged),
        PLANT_TEST(the_late_node_appears_after_three_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
