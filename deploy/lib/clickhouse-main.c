/* Runs chDB's library as the clickhouse-local command, the only entry point that can listen. */
#include <stdio.h>

struct chdb_result;
struct chdb_result *chdb_query_cmdline(int argc, char **argv);
const char *chdb_result_error(struct chdb_result *result);

int main(int argc, char **argv)
{
    const char *error = chdb_result_error(chdb_query_cmdline(argc, argv));
    if (error == NULL)
        return 0;
    fprintf(stderr, "%s\n", error);
    return 1;
}
