#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity(). */
#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

struct Pool {
    pthread_mutex_t lock; /* Guards all that follows. */
    pthread_cond_t posted, finished;
    PoolJob *work;
    void *context;
    int job_count, next_job, done_count;
    int thread_limit, started_count, numbered_count;
    bool closing;
    pthread_t threads[];
};

int pool_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Pool *pool_create(int thread_count)
{
    Pool *pool = memory_allocate(1, sizeof *pool + thread_count * sizeof *pool->threads);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    pool->thread_limit = thread_count - 1;
    return pool;
}

/* Called, and returns, with the lock held. */
static void take_jobs(Pool *pool, int worker)
{
    while (pool->next_job < pool->job_count) {
        int job = pool->next_job++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, job, worker);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done_count == pool->job_count)
            pthread_cond_signal(&pool->finished);
    }
}

static void *serve(void *argument)
{
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    int worker = ++pool->numbered_count;
    while (!pool->closing) {
        take_jobs(pool, worker);
        pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void pool_run(Pool *pool, PoolJob *work, void *context, int job_count)
{
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->job_count = job_count;
    pool->next_job = pool->done_count = 0;
    /* If the system refuses a thread, the others do its share. */
    while (pool->started_count < pool->thread_limit && pool->started_count < job_count - 1 &&
           pthread_create(&pool->threads[pool->started_count], NULL, serve, pool) == 0)
        pool->started_count++;
    pthread_cond_broadcast(&pool->posted);
    take_jobs(pool, 0);
    while (pool->done_count < job_count)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_free(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int index = 0; index < pool->started_count; index++)
        pthread_join(pool->threads[index], NULL);
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
