#include "pathd/pool.h"

#include "common/clock.h"
#include "pathd/work.h"

#include <stdlib.h>

/* Seconds in a turn. Handing one over wakes the loop, which costs about a hundredth of this. */
#define TURN 1e-3
#define TURN_BYTES (MAX_UNSENT / 4)

/* Turns of one queue that the loop has not yet taken in. A worker goes on while it does. */
#define TURNS_AHEAD 3

/* While there are jobs, the loop looks this often for turns that are overdue by as much, and lets a
 * few starved queues try again. */
#define WATCH_MS 10
#define RETRIES_A_WATCH 8

typedef struct worker {
    uv_thread_t thread;
    pool *pool;
    double began; /* its turn, while that counts as active; or 0 */
} worker;

static void wake_one(pool *workers)
{
    if (workers->idle && workers->first && workers->active < workers->count)
        uv_cond_signal(&workers->wake);
}

/* A starved queue goes on only with the jobs that have their memory. */
static job *next_job(const job_queue *queue)
{
    job *work = queue->paused ? NULL : queue->first;
    return work && (!queue->starved || work->scratch) ? work : NULL;
}

/* One worker is always left for the other queues. Preparations are of many clients, so a short one
 * need not wait for a long one. */
static void offer(pool *workers, job_queue *queue)
{
    const uint32_t most = queue == &workers->server->preparations ? SPARE_THREADS / 2
                          : workers->count > 1                    ? workers->count - 1
                                                                  : 1;
    if (queue->ready || !next_job(queue) || queue->running >= most ||
        queue->turns >= most + TURNS_AHEAD)
        return;
    queue->ready = true;
    queue->next = NULL;
    *(workers->last ? &workers->last->next : &workers->first) = queue;
    workers->last = queue;
    wake_one(workers);
}

static void starve(pool *workers, job_queue *queue, bool first)
{
    if (queue->starved)
        return;
    queue->starved = true;
    job_queue **link = first || !workers->last_starved ? &workers->first_starved
                                                       : &workers->last_starved->next_starved;
    queue->next_starved = *link;
    *link = queue;
    if (!queue->next_starved)
        workers->last_starved = queue;
}

static void retry_starved(pool *workers)
{
    job_queue *queue = workers->first_starved;
    if (!queue)
        return;
    workers->first_starved = queue->next_starved;
    workers->last_starved = workers->first_starved ? workers->last_starved : NULL;
    queue->starved = false;
    offer(workers, queue);
}

static job *take_job(pool *workers, job_queue *queue)
{
    job *work = next_job(queue);
    if (!work)
        return NULL;
    queue->first = work->next;
    if (!queue->first)
        queue->last = NULL;
    work->next = NULL;
    if (!queue->first && queue->ready) { /* an empty queue may be freed */
        job_queue **link = &workers->first;
        job_queue *before = NULL;
        for (; *link != queue; link = &before->next)
            before = *link;
        *link = queue->next;
        workers->last = workers->last == queue ? before : workers->last;
        queue->ready = false;
    }
    return work;
}

/* An unfinished job keeps its place, except that those which have scratch go before it, and so do
 * those which need only be failed. */
static void put_back(job_queue *queue, job *work)
{
    job **link = &queue->first;
    while (*link && (*link)->scratch && !work->scratch)
        link = &(*link)->next;
    work->next = *link;
    *link = work;
    job *last = jobs_move_unwanted(&work->next, link, clock_seconds());
    queue->last = last ? last : work;
}

/* It is entered and left with the mutex held. While some wait for memory, a turn ends with its
 * first query, so that they get the scratch in turn. */
static void take_turn(pool *workers, job_queue *queue, turn *now, double until)
{
    job **end = &now->jobs;
    for (job *work = take_job(workers, queue); work; work = take_job(workers, queue)) {
        const bool wanted = workers->first_starved;
        offer(workers, queue);
        uv_mutex_unlock(&workers->mutex);
        work_on(workers->server, work, until, wanted, &now->out);
        const bool over =
            !work->done || wanted || now->out.size > TURN_BYTES || clock_seconds() >= until;
        uv_mutex_lock(&workers->mutex);
        if (!work->scratch && (work->waits == WAITS_NOT || work->waits == WAITS_AS_DISPLACED))
            retry_starved(workers);
        if (work->waits != WAITS_NOT)
            starve(workers, queue, work->waits == WAITS_FOR_DISPLACED);
        if (work->done) {
            *end = work;
            end = &work->next;
        } else {
            put_back(queue, work);
        }
        if (over)
            break;
    }
}

/* Gives a turn to the first ready queue, with the mutex held. Returns whether there is news, and
 * then `now` is the loop's. */
static bool serve_first(worker *self, turn *now)
{
    pool *workers = self->pool;
    job_queue *queue = workers->first;
    workers->first = queue->next;
    workers->last = workers->first ? workers->last : NULL;
    queue->ready = false;
    queue->running++;
    queue->turns++;
    workers->active++;
    self->began = clock_seconds();
    wake_one(workers);
    *now = (turn){.queue = queue};
    take_turn(workers, queue, now, self->began + TURN);

    const bool news = now->jobs || now->out.size || now->out.failed;
    queue->running--;
    queue->turns -= !news;
    offer(workers, queue); /* which wakes nobody, where this thread will do */
    workers->active -= self->began > 0;
    self->began = 0;
    if (news) {
        now->next = workers->finished;
        workers->finished = now;
    }
    return news;
}

static void run_worker(void *data)
{
    worker *self = data;
    pool *workers = self->pool;
    turn *next = NULL;
    uv_mutex_lock(&workers->mutex);
    while (!workers->stopping) {
        next = next ? next : malloc(sizeof *next);
        if (!next || !workers->first || workers->active >= workers->count) {
            workers->idle++;
            (void)uv_cond_timedwait(&workers->wake, &workers->mutex,
                                    next ? UINT64_C(60000000000) : 1000000);
            workers->idle--;
        } else if (serve_first(self, next)) {
            next = NULL;
            uv_mutex_unlock(&workers->mutex);
            uv_async_send(&workers->news);
            uv_mutex_lock(&workers->mutex);
        }
    }
    uv_mutex_unlock(&workers->mutex);
    free(next);
}

bool pool_step(pool *workers)
{
    turn *next = malloc(sizeof *next);
    uv_mutex_lock(&workers->mutex);
    retry_starved(workers);
    const bool ready = next && workers->first;
    if (!ready || !serve_first(workers->workers, next))
        free(next);
    uv_mutex_unlock(&workers->mutex);
    return ready;
}

static worker *end_of_workers(const pool *workers)
{
    return workers->workers + workers->count + SPARE_THREADS;
}

static void watch(uv_timer_t *timer)
{
    pool *workers = timer->data;
    const double overdue = clock_seconds() - WATCH_MS * 1e-3;
    uv_mutex_lock(&workers->mutex);
    for (worker *each = workers->workers; each < end_of_workers(workers); each++) {
        if (each->began > 0 && each->began < overdue) {
            each->began = 0;
            workers->active--;
        }
    }
    for (int i = 0; i < RETRIES_A_WATCH; i++)
        retry_starved(workers);
    wake_one(workers);
    uv_mutex_unlock(&workers->mutex);
    if (!workers->server->jobs)
        uv_timer_stop(timer);
}

bool pool_open(pool *workers, uv_loop_t *loop, server *self, uv_async_cb on_news)
{
    workers->server = workers->news.data = self;
    workers->watch.data = workers;
    workers->count = (uint32_t)self->limits.workers;
    workers->workers = calloc(workers->count + SPARE_THREADS, sizeof(worker));
    if (!workers->workers)
        return false;
    for (worker *each = workers->workers; each < end_of_workers(workers); each++)
        each->pool = workers;
    return !uv_mutex_init(&workers->mutex) && !uv_cond_init(&workers->wake) &&
           !uv_async_init(loop, &workers->news, on_news) && !uv_timer_init(loop, &workers->watch);
}

bool pool_start(pool *workers)
{
    const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE,
                                         .stack_size = STACK_BYTES};
    for (worker *each = workers->workers; each < end_of_workers(workers); each++)
        if (uv_thread_create_ex(&each->thread, &options, run_worker, each))
            return false;
    return true;
}

void pool_stop(pool *workers)
{
    uv_mutex_lock(&workers->mutex);
    workers->stopping = true;
    uv_cond_broadcast(&workers->wake);
    uv_mutex_unlock(&workers->mutex);
    for (worker *each = workers->workers; each < end_of_workers(workers); each++)
        uv_thread_join(&each->thread);
    free(workers->workers);
}

void pool_add(pool *workers, job_queue *queue, job *work)
{
    if (!uv_is_active((uv_handle_t *)&workers->watch))
        uv_timer_start(&workers->watch, watch, WATCH_MS, WATCH_MS);
    work->next = NULL;
    uv_mutex_lock(&workers->mutex);
    *(queue->last ? &queue->last->next : &queue->first) = work;
    queue->last = work;
    offer(workers, queue);
    uv_mutex_unlock(&workers->mutex);
}

void pool_pause(pool *workers, job_queue *queue, bool paused)
{
    if (queue->paused == paused) /* only the loop writes it */
        return;
    uv_mutex_lock(&workers->mutex);
    queue->paused = paused;
    offer(workers, queue);
    uv_mutex_unlock(&workers->mutex);
}

turn *pool_take_turns(pool *workers)
{
    uv_mutex_lock(&workers->mutex);
    turn *newest = workers->finished;
    workers->finished = NULL;
    uv_mutex_unlock(&workers->mutex);
    turn *oldest = NULL;
    while (newest) {
        turn *moved = newest;
        newest = moved->next;
        moved->next = oldest;
        oldest = moved;
    }
    return oldest;
}

void pool_end_turn(pool *workers, job_queue *queue)
{
    uv_mutex_lock(&workers->mutex);
    queue->turns--;
    offer(workers, queue);
    uv_mutex_unlock(&workers->mutex);
}

bool pool_is_done_with(pool *workers, const job_queue *queue)
{
    uv_mutex_lock(&workers->mutex);
    const bool done = !queue->turns && !queue->ready;
    uv_mutex_unlock(&workers->mutex);
    return done;
}
