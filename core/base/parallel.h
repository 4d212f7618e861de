/* A parallel for. To get the same result from any number of threads, a task writes only to what its index
 * owns, and the caller combines those in index order. */
#ifndef SECMAP_BASE_PARALLEL_H
#define SECMAP_BASE_PARALLEL_H

#include <stdint.h>

enum {
    MAX_JOBS = 256
};

/* `worker` is below `jobs`, and no two tasks run with one worker at a time: it picks scratch memory. */
typedef void parallel_task(void *context, uint32_t index, unsigned worker);

/* Runs the task for each index below `count`. One worker takes `batch` of them at a time, from a multiple of
 * that, in order. Where threads cannot be had, it uses fewer. */
void parallel_batches(unsigned jobs, uint32_t count, uint32_t batch, parallel_task *task, void *context);

static inline void parallel_for(unsigned jobs, uint32_t count, parallel_task *task, void *context)
{
    parallel_batches(jobs, count, 1, task, context);
}

/* Runs two tasks that share nothing which either writes. */
void parallel_both(unsigned jobs, void (*first)(void *), void (*second)(void *), void *context);

/* The cores that this process may run on, from 1 to MAX_JOBS. */
unsigned parallel_available_jobs(void);

#endif
