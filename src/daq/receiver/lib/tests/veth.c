#include "veth.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    require(value, name);
    return value;
}

static void move_to(const char *variable)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/run/netns/%s", setting(variable));
    int space = open(path, O_RDONLY | O_CLOEXEC);
    require(space >= 0 && setns(space, CLONE_NEWNET) == 0, path);
    close(space);
}

void veth_enter(char **argv)
{
    if (!getenv("SCITS_RX_NAMESPACE")) {
        char *command[16] = {VETH_SCRIPT};
        for (size_t i = 0; argv[i] && i + 2 < sizeof command / sizeof *command; i++)
            command[i + 1] = argv[i];
        require(execv(VETH_SCRIPT, command) == 0, VETH_SCRIPT);
    }
    move_to("SCITS_RX_NAMESPACE");
}

const char *veth_interface(void)
{
    return setting("SCITS_RX_INTERFACE");
}

static int detector_socket(int family, int type)
{
    move_to("SCITS_TX_NAMESPACE");
    int made = socket(family, type | SOCK_CLOEXEC, 0);
    require(made >= 0, "socket");
    move_to("SCITS_RX_NAMESPACE");
    return made;
}

static struct ifreq ask(int socket, const char *interface, unsigned long question, struct ifreq request)
{
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", interface);
    require(ioctl(socket, question, &request) == 0, request.ifr_name);
    return request;
}

int veth_udp_socket(void)
{
    return detector_socket(AF_INET, SOCK_DGRAM);
}

int veth_raw_socket(void)
{
    int raw = detector_socket(AF_PACKET, SOCK_RAW);
    int index = ask(raw, setting("SCITS_TX_INTERFACE"), SIOCGIFINDEX, (struct ifreq){0}).ifr_ifindex;
    struct sockaddr_ll link = {.sll_family = AF_PACKET, .sll_ifindex = index};
    require(bind(raw, (struct sockaddr *)&link, sizeof link) == 0, "bind");
    return raw;
}

void veth_set_mtu(int mtu)
{
    int far = veth_udp_socket(), near = socket(AF_INET, SOCK_DGRAM, 0);
    ask(far, setting("SCITS_TX_INTERFACE"), SIOCSIFMTU, (struct ifreq){.ifr_mtu = mtu});
    ask(near, veth_interface(), SIOCSIFMTU, (struct ifreq){.ifr_mtu = mtu});
    close(far);
    close(near);
}
