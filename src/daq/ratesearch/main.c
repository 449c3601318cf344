/* scits-rate-search: finds the highest rate at which one host takes another's packets without loss. See docs/tuning.md. */
#include <string.h>

#include "receiving.h"
#include "sending.h"

static const char USAGE[] = "Usage: scits-rate-search receive [OPTION...]   on the host that is measured\n"
                            "       scits-rate-search send [OPTION...]      on the other one\n\n"
                            "Finds the highest rate of UDP packets that is received without loss. Each end has its own --help.";

int main(int argc, char **argv)
{
    const char *end = argc > 1 ? argv[1] : "";
    Problem problem;
    if (strcmp(end, "receive") == 0) {
        ReceiveOptions options;
        if (!receive_options_parse(&options, argc - 1, argv + 1, &problem))
            die(EXIT_BAD_INPUT, "%s; see receive --help", problem.text);
        return receive_trials(&options);
    }
    if (strcmp(end, "send") == 0) {
        SendOptions options;
        if (!send_options_parse(&options, argc - 1, argv + 1, &problem))
            die(EXIT_BAD_INPUT, "%s; see send --help", problem.text);
        return send_trials(&options);
    }
    /* It answers --help and --version. */
    arguments_parse(USAGE, (Option[]){{.help = ""}}, 0, argc, argv, &problem);
    die(EXIT_BAD_INPUT, "begin with receive or send; see --help");
}
