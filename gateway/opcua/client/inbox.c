#include "inbox.h"

#include "wire.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Signals are the only way to wake open62541's loop from another thread.
enum { WAKE_SIGNAL = SIGUSR1, SECONDS_TO_CLOSE = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static STAILQ_HEAD(, Request) requests = STAILQ_HEAD_INITIALIZER(requests);
static bool ended;

static Request *read_request(void)
{
    uint32_t size = 0;
    if (fread(&size, sizeof size, 1, stdin) != 1) {
        return NULL;
    }
    Request *request = size <= WIRE_MAX_FRAME ? malloc(sizeof(Request) + size) : NULL;
    if (!request) {
        die("a request is too large");
    }
    request->size = size;
    if (fread(request->bytes, 1, size, stdin) != size) {
        free(request);
        return NULL;
    }
    return request;
}

static void *read_requests(void *unused)
{
    for (bool more = true; more;) {
        Request *request = read_request();
        more = request != NULL;
        pthread_mutex_lock(&lock);
        if (more) {
            STAILQ_INSERT_TAIL(&requests, request, link);
        }
        ended = !more;
        pthread_mutex_unlock(&lock);
        kill(getpid(), WAKE_SIGNAL);
    }
    alarm(SECONDS_TO_CLOSE);
    return unused;
}

static void on_wake(UA_InterruptManager *manager, uintptr_t handle, void *context, const UA_KeyValueMap *info)
{
    (void)manager, (void)handle, (void)context, (void)info;
}

static void ignore_signal(int number)
{
    (void)number;
}

void inbox_open(UA_EventLoop *loop)
{
    // The mask is set whole, since an inherited one could block the alarm.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, WAKE_SIGNAL);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGALRM, SIG_DFL);
    // Stopping the loop unblocks the signal, and a late one must not end the program.
    signal(WAKE_SIGNAL, ignore_signal);

    pthread_t thread;
    UA_InterruptManager *manager = UA_InterruptManager_new_POSIX(UA_STRING("requests"));
    if (!manager || loop->registerEventSource(loop, &manager->eventSource) != UA_STATUSCODE_GOOD ||
        manager->registerInterrupt(manager, WAKE_SIGNAL, &UA_KEYVALUEMAP_NULL, on_wake, NULL) != UA_STATUSCODE_GOOD ||
        pthread_create(&thread, NULL, read_requests, NULL) != 0) {
        die("could not start reading requests");
    }
    pthread_detach(thread);
}

Request *inbox_take(void)
{
    pthread_mutex_lock(&lock);
    Request *request = STAILQ_FIRST(&requests);
    if (request) {
        STAILQ_REMOVE_HEAD(&requests, link);
    }
    pthread_mutex_unlock(&lock);
    return request;
}

bool inbox_finished(void)
{
    pthread_mutex_lock(&lock);
    bool finished = ended && STAILQ_EMPTY(&requests);
    pthread_mutex_unlock(&lock);
    return finished;
}
