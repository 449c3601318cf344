#include "config.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "message.h"

#define MIB (1024 * 1024)
#define MAX_FILE_MIB 1
#define MAX_BULK_MIB 64
#define MAX_REGION_MIB 16384
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const char LAYOUT[] = "Rewrite the file in the layout of appendix B.1 of Manzali's thesis, which has only LOG_LEVEL, "
                             "GENERATOR {MEAN, STD_DEV, FREQUENCY}, GENERAL {MAX_FRAGMENT_SIZE, BULKED_EVENTS, CREDITS} and "
                             "ENDPOINTS {NAME: {HOST, PORT}, ...}";

typedef struct {
    const char *path, *text;
    Problem *problem;
} File;

/* A value, and what it takes to blame it. */
typedef struct {
    const File *file;
    json_t *json;      /* NULL if it is missing */
    const char *place; /* of its key in the text, or else of its parent's */
    char name[128];    /* such as GENERAL.CREDITS */
} Value;

/* Jansson keeps no positions, so look for the key from its parent on. */
static const char *find_key(const char *from, const char *key)
{
    for (const char *at = from; *key && (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);
        if (at > from && at[-1] == '"' && *after == '"' && after[1 + strspn(after + 1, " \t\r\n")] == ':')
            return at;
    }
    return from;
}

static Value member(const Value *parent, const char *key)
{
    Value value = {parent->file, json_object_get(parent->json, key), parent->place, ""};
    if (value.json)
        value.place = find_key(parent->place, key);
    snprintf(value.name, sizeof value.name, "%.80s%s%.40s", parent->name, *parent->name ? "." : "", key);
    return value;
}

__attribute__((format(printf, 2, 3))) static bool blame(const Value *value, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    int line = 1;
    for (const char *at = value->file->text; at < value->place; at++)
        line += *at == '\n';
    return refuse(value->file->problem, "%s:%d: %s %s", value->file->path, line, *value->name ? value->name : "the file", cause);
}

static bool expect(const Value *value, const char *wanted)
{
    if (!value->json)
        return blame(value, "is missing; add it, as %s", wanted);
    char found[64] = "";
    if (json_dumpb(value->json, found, sizeof found - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) >= sizeof found)
        return blame(value, "must be %s", wanted);
    return blame(value, "must be %s, not %s", wanted, found);
}

/* Returns -1 if the word is not in the list, which is written as "A, B, C". */
static int index_in(const char *list, const char *word)
{
    for (int index = 0; *list; index++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return index;
        list += length + strspn(list + length, ", ");
    }
    return -1;
}

static bool check_object(const Value *object, const char *keys)
{
    char wanted[100];
    snprintf(wanted, sizeof wanted, "an object with %s", keys);
    if (!json_is_object(object->json))
        return expect(object, wanted);
    for (void *at = json_object_iter(object->json); at; at = json_object_iter_next(object->json, at)) {
        if (index_in(keys, json_object_iter_key(at)) < 0) {
            Value stranger = member(object, json_object_iter_key(at));
            return blame(&stranger, "is unknown; the keys here are %s", keys);
        }
    }
    return true;
}

/* The original writes numbers as strings. Anything else gives NaN. */
static double number_in(const json_t *json)
{
    if (json_is_number(json))
        return json_number_value(json);
    json_t *inner = json_is_string(json) ? json_loads(json_string_value(json), JSON_DECODE_ANY, NULL) : NULL;
    double number = json_is_number(inner) ? json_number_value(inner) : NAN;
    json_decref(inner);
    return number;
}

static bool read_real(const Value *parent, const char *key, double max, double *real)
{
    Value value = member(parent, key);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a number from 0 to %.0f", max);
    *real = number_in(value.json);
    return (*real >= 0 && *real <= max) || expect(&value, wanted);
}

static bool read_count(const Value *parent, const char *key, unsigned max, unsigned *count)
{
    Value value = member(parent, key);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a whole number from 1 to %u", max);
    double number = number_in(value.json);
    if (!(number >= 1 && number <= max && number == floor(number)))
        return expect(&value, wanted);
    *count = (unsigned)number;
    return true;
}

static bool copy_word(char *word, size_t room, const char *text, const char *allowed)
{
    return text && *text && text[strspn(text, allowed)] == '\0' && (size_t)snprintf(word, room, "%s", text) < room;
}

/* An IPv6 address has more than one colon. */
static bool has_port(const char *host)
{
    return strchr(host, ':') && strchr(host, ':') == strrchr(host, ':');
}

static bool read_log_level(const Value *root, Config *config)
{
    Value value = member(root, "LOG_LEVEL");
    int level = json_is_string(value.json) ? index_in("DEBUG, INFO, NOTICE, WARNING, ERROR", json_string_value(value.json)) : -1;
    config->log_level = level < 0 ? LOG_NOTICE : (LogLevel)level;
    return level >= 0 || !value.json || expect(&value, "DEBUG, INFO, NOTICE, WARNING or ERROR");
}

static bool read_sizes(const Value *root, Config *config)
{
    Value general = member(root, "GENERAL"), generator = member(root, "GENERATOR"), mean = member(&generator, "MEAN");
    return check_object(&generator, "MEAN, STD_DEV, FREQUENCY") && read_real(&generator, "MEAN", MIB, &config->mean) &&
           read_real(&generator, "STD_DEV", MIB, &config->deviation) &&
           read_real(&generator, "FREQUENCY", 1e9, &config->frequency) &&
           check_object(&general, "MAX_FRAGMENT_SIZE, BULKED_EVENTS, CREDITS") &&
           read_count(&general, "MAX_FRAGMENT_SIZE", MIB, &config->max_payload) &&
           read_count(&general, "BULKED_EVENTS", 1000000, &config->schedule.bulk_events) &&
           read_count(&general, "CREDITS", 256, &config->credits) &&
           (config->mean <= config->max_payload ||
            blame(&mean, "is above GENERAL.MAX_FRAGMENT_SIZE, which is %u; lower the one or raise the other",
                  config->max_payload));
}

static bool read_endpoint(const Value *endpoints, const char *name, Config *config)
{
    Value value = member(endpoints, name), host = member(&value, "HOST"), port = member(&value, "PORT");
    Endpoint *endpoint = &config->endpoints[config->schedule.nodes++];
    if (!copy_word(endpoint->name, sizeof endpoint->name, name, LETTERS_AND_DIGITS "._-"))
        return blame(&value, "needs a name of 1 to 63 letters, digits, dots, dashes and underscores");
    if (!check_object(&value, "HOST, PORT") || !read_count(&value, "PORT", UINT16_MAX, &endpoint->port))
        return false;
    if (!copy_word(endpoint->host, sizeof endpoint->host, json_string_value(host.json), LETTERS_AND_DIGITS "._-:%") ||
        has_port(endpoint->host))
        return expect(&host, "a host name or an IP address, in quotes and without a port");
    for (const Endpoint *other = config->endpoints; other < endpoint; other++)
        if (other->port == endpoint->port && strcasecmp(other->host, endpoint->host) == 0)
            return blame(&port, "is taken by %s on the same host; give each node a port of its own", other->name);
    return true;
}

static bool read_endpoints(const Value *root, Config *config)
{
    Value endpoints = member(root, "ENDPOINTS");
    size_t count = json_object_size(endpoints.json);
    if (count == 0 || count > MAX_NODES)
        return expect(&endpoints, "an object with 1 to 512 nodes, such as {\"a\": {\"HOST\": \"127.0.0.1\", \"PORT\": 7000}}");
    for (void *at = json_object_iter(endpoints.json); at; at = json_object_iter_next(endpoints.json, at))
        if (!read_endpoint(&endpoints, json_object_iter_key(at), config))
            return false;
    return true;
}

static bool check_memory(const Value *root, const Config *config)
{
    Value general = member(root, "GENERAL");
    if (buffer_size(config) > MAX_BULK_MIB * MIB)
        return blame(&general, "makes bulks of %zu MiB, and the limit is %d; lower BULKED_EVENTS or MAX_FRAGMENT_SIZE",
                     howmany(buffer_size(config), MIB), MAX_BULK_MIB);
    if (region_size(config) > (size_t)MAX_REGION_MIB * MIB)
        return blame(&general, "needs %zu MiB on each node, and the limit is %d; lower CREDITS or BULKED_EVENTS",
                     howmany(region_size(config), MIB), MAX_REGION_MIB);
    return true;
}

static const char *advice(const json_error_t *error)
{
    switch (json_error_code(error)) {
    case json_error_duplicate_key:
        return "remove or rename one of the two";
    case json_error_invalid_utf8:
        return "save the file as UTF-8";
    case json_error_premature_end_of_input:
        return "the file ends too soon: look for a missing } or \"";
    default:
        return "JSON needs straight double quotes and commas between members, and allows no comments and no comma before }";
    }
}

/* The files in LSEB's repository have other layouts, which these sections give away. */
static bool check_layout(const Value *root)
{
    static const char *const sections[] = {"NETWORK", "RU", "BU"};
    for (size_t i = 0; i < COUNT(sections); i++) {
        Value section = member(root, sections[i]);
        if (section.json)
            return blame(&section, "belongs to another of LSEB's layouts. %s", LAYOUT);
    }
    return true;
}

static bool parse(Config *config, const char *path, const char *text, Problem *problem)
{
    json_error_t error;
    Value root = {&(File){path, text, problem}, json_loads(text, JSON_REJECT_DUPLICATES, &error), text, ""};
    if (!root.json && strstr(text, "__ENDPOINTS__"))
        return refuse(problem, "%s:%d: this is a template from LSEB's repository, with __ENDPOINTS__ in place of the nodes%s. %s",
                      path, error.line, strstr(text, "\"NETWORK\"") ? " and a NETWORK section" : "", LAYOUT);
    if (!root.json)
        return refuse(problem, "%s:%d: %s; %s", path, error.line, error.text, advice(&error));
    bool good = check_layout(&root) && check_object(&root, "LOG_LEVEL, GENERATOR, GENERAL, ENDPOINTS") &&
                read_log_level(&root, config) && read_sizes(&root, config) && read_endpoints(&root, config) &&
                check_memory(&root, config);
    json_decref(root.json);
    return good;
}

bool config_read(Config *config, const char *path, Problem *problem)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    static char text[MAX_FILE_MIB * MIB + 1];
    memset(config, 0, sizeof *config);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return refuse(problem, "cannot read %s: %s", path, strerror(errno));
    size_t size = fread(text, 1, sizeof text, stream);
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    if (error != 0)
        return refuse(problem, "cannot read %s: %s", path, strerror(error));
    if (size == sizeof text)
        return refuse(problem, "%s is larger than the limit of %d MiB", path, MAX_FILE_MIB);
    text[size] = '\0';
    if (strlen(text) < size)
        return refuse(problem, "%s:1: this is UTF-16, or no text at all; save the file as UTF-8", path);
    return parse(config, path, text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0), problem);
}
