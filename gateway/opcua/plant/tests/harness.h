/* Runs the real scits-plant for a test, and talks to it with open62541's client. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>
#include <open62541/client.h>
#include <open62541/client_config_default.h>
#include <open62541/client_highlevel.h>
#include <open62541/client_subscriptions.h>

#include "signals.h"

#define PLANT_INDEX 2

#define ARGUMENTS(...) ((const char *[]){__VA_ARGS__, NULL})
#define assert_status(actual, expected) assert_string_equal(UA_StatusCode_name(actual), UA_StatusCode_name(expected))
#define assert_good(status) assert_status(status, UA_STATUSCODE_GOOD)
#define PLANT_TEST(test) cmocka_unit_test_teardown(test, stop_plant)

extern struct RunningPlant {
    pid_t process;
    char port[8], url[40];
    UA_Client *client; /* the latest one; stop_plant deletes it */
} running;

/* Returns once the plant listens on a free port. */
void start_plant(const char *const *options);
/* Fails unless SIGTERM ends the plant with exit code 0, which a sanitizer's finding would change. */
int stop_plant(void **state);
/* Runs another plant, which must exit with this code and say this. */
void assert_plant_exits(const char *const *options, int exit_code, const char *message);

/* Replaces running.client with one that is not connected. */
UA_ClientConfig *new_client(void);
void start_and_connect(const char *const *options);

int64_t now(void);
int64_t to_micros(UA_DateTime time);
UA_NodeId named(const char *id);
UA_NodeId load_node(size_t index);
/* The caller clears the result. */
UA_DataValue read_value(UA_NodeId node);
double number_in(const UA_DataValue *value);
void assert_text(UA_String actual, const char *expected);
