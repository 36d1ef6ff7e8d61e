/* Threads that share out numbered jobs. They start only when there are jobs to share. */
#pragma once

enum { POOL_MOST_THREADS = 1024 };

typedef struct Pool Pool;

/* `worker` is below the pool's thread count, and no two running jobs have the same one. */
typedef void PoolJob(void *context, int job, int worker);

/* The number of processors that this process may use. */
int pool_processor_count(void);

/* The caller's thread is one of the `thread_count`. */
Pool *pool_create(int thread_count);

/* Starts the jobs in order, and returns when all are done. */
void pool_run(Pool *pool, PoolJob *work, void *context, int job_count);

void pool_free(Pool *pool);
