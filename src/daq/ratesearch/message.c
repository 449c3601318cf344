#include "message.h"

#include <endian.h>
#include <poll.h>
#include <sys/socket.h>

#include "basics.h"

/* The same swap serves both ways. */
static void swap_bytes(Message *message)
{
    message->kind = htobe64(message->kind);
    for (size_t i = 0; i < COUNT(message->words); i++)
        message->words[i] = htobe64(message->words[i]);
}

bool message_send(int connection, Message message)
{
    swap_bytes(&message);
    return send(connection, &message, sizeof message, MSG_NOSIGNAL) == sizeof message;
}

bool message_receive(int connection, int stop, int seconds, Message *message)
{
    for (size_t have = 0; have < sizeof *message;) {
        struct pollfd watched[] = {{.fd = stop, .events = POLLIN}, {.fd = connection, .events = POLLIN}};
        if (poll(watched, COUNT(watched), seconds * 1000) <= 0 || watched[0].revents)
            return false;
        ssize_t size = recv(connection, (char *)message + have, sizeof *message - have, 0);
        if (size <= 0)
            return false;
        have += (size_t)size;
    }
    swap_bytes(message);
    return true;
}
