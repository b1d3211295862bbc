/* godwit-pathd: starting, listening and stopping. Each file calls only those before it in this
 * order: settings, memory, cache, job, scratch, replies, maps, preparations, answers, meshes,
 * searches, questions, work, pool, lookup, requests, connection, web, main. */
#include "common/address.h"
#include "common/clock.h"
#include "pathd/connection.h"
#include "pathd/pool.h"
#include "pathd/requests.h"
#include "pathd/web.h"

#include <signal.h>

#define SWEEP_MS 100

static uv_tcp_t path_listener, web_listener;

static int complain(const char *subject, const char *trouble)
{
    (void)fprintf(stderr, "godwit-pathd: %s: %s\n", subject, trouble);
    return 2;
}

/* Returns NULL, or what is wrong. */
static const char *listen_on(server *self, uv_tcp_t *listener, const char *text,
                             uv_connection_cb on_connection)
{
    struct sockaddr_storage address = {0};
    const char *trouble = address_resolve(text, &address);
    if (trouble)
        return trouble;
    if (listener == &path_listener && !address_is_loopback(&address) && !self->limits.token[0])
        return "an address that is not loopback needs a token: give --token-file or set "
               "GODWIT_TOKEN";
    listener->data = self;
    int error = uv_tcp_init(uv_default_loop(), listener);
    if (!error)
        error = uv_tcp_bind(listener, (const struct sockaddr *)&address, 0);
    if (!error)
        error = uv_listen((uv_stream_t *)listener, SOMAXCONN, on_connection);
    return error ? uv_strerror(error) : NULL;
}

static void announce(const char *what, const uv_tcp_t *listener)
{
    uv_os_fd_t descriptor = -1;
    uv_fileno((const uv_handle_t *)listener, &descriptor);
    address_announce(what, descriptor);
}

/* Clients send what was not answered again, to whichever server they reach next. A second signal
 * ends the wait. */
static void drain(uv_signal_t *signal, int number)
{
    (void)number;
    server *self = signal->data;
    const bool first = self->drain_until == 0;
    self->drain_until = clock_seconds() + (first ? self->limits.drain_seconds : 0);
    if (first)
        uv_close((uv_handle_t *)&path_listener, NULL);
    connections_drain(self);
}

static void sweep(uv_timer_t *timer)
{
    server *self = timer->data;
    const double now = clock_seconds();
    connections_sweep(self, now);
    requests_sweep(self, now);
    if (self->drain_until > 0 && !self->connections) {
        jobs_cancel(self->preparing);
        if (!self->jobs)
            uv_stop(timer->loop);
    }
}

static void allow_files(settings *limits)
{
    const uint64_t allowed = allow_sockets(limits->max_connections);
    if (allowed < limits->max_connections)
        (void)fprintf(stderr,
                      "godwit-pathd: the limit on open files allows only %llu connections\n",
                      (unsigned long long)allowed);
    limits->max_connections = allowed;
}

static int serve(server *self)
{
    static uv_signal_t signals[2];
    static uv_timer_t sweeper;
    for (size_t i = 0; i < 2; i++) {
        signals[i].data = self;
        uv_signal_init(uv_default_loop(), &signals[i]);
        uv_signal_start(&signals[i], drain, i ? SIGINT : SIGTERM);
    }
    sweeper.data = self;
    uv_timer_init(uv_default_loop(), &sweeper);
    uv_timer_start(&sweeper, sweep, SWEEP_MS, SWEEP_MS);
    if (self->limits.metrics)
        announce("godwit-pathd: metrics", &web_listener);
    announce("godwit-pathd: listening", &path_listener);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);

    pool_stop(self->workers);
    requests_forget(self);
    gw_message why;
    if (self->log && !analytics_close(self->log, &why))
        complain(self->limits.analytics, why.text);
    return 0;
}

int main(int argc, char **argv)
{
    static pool workers;
    static server self = {.workers = &workers};
    settings *limits = &self.limits;
    settings_read(limits, argc, argv);
    (void)signal(SIGPIPE, SIG_IGN);
    allow_files(limits);
    if (!uv_default_loop() || !requests_open(&self, uv_default_loop()))
        return complain("starting", "libuv or libsodium failed");

    const char *trouble = listen_on(&self, &path_listener, limits->listen, connection_accept);
    if (trouble)
        return complain(limits->listen, trouble);
    trouble = limits->metrics ? listen_on(&self, &web_listener, limits->metrics, web_accept) : NULL;
    if (trouble)
        return complain(limits->metrics, trouble);
    gw_message why;
    self.log = limits->analytics ? analytics_open(limits->analytics, &why) : NULL;
    if (limits->analytics && !self.log)
        return complain(limits->analytics, why.text);
    if (!pool_start(&workers))
        return complain("starting", "the workers could not be made");
    return serve(&self);
}
