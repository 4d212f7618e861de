#include "core/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

struct work {
    parallel_task *task;
    void *context;
    uint32_t count, batch;
    atomic_uint_fast64_t next_index;
    atomic_uint next_worker;
};

static void *run_tasks(void *shared)
{
    struct work *work = shared;
    const unsigned worker = atomic_fetch_add(&work->next_worker, 1);
    const struct work own = {
        .task = work->task, .context = work->context, .count = work->count, .batch = work->batch};
    for (uint64_t first; (first = atomic_fetch_add(&work->next_index, own.batch)) < own.count;)
        for (uint64_t index = first; index < first + own.batch && index < own.count; index++)
            own.task(own.context, (uint32_t)index, worker);
    return NULL;
}

void parallel_batches(unsigned jobs, uint32_t count, uint32_t batch, parallel_task *task, void *context)
{
    struct work work = {.task = task, .context = context, .count = count, .batch = batch};
    pthread_t threads[MAX_JOBS];
    unsigned started = 0;
    while (started + 1 < jobs && (uint64_t)(started + 1) * batch < count && started < MAX_JOBS &&
           pthread_create(&threads[started], NULL, run_tasks, &work) == 0)
        started++;
    run_tasks(&work);
    while (started)
        pthread_join(threads[--started], NULL);
}

struct pair {
    void (*tasks[2])(void *);
    void *context;
};

static void run_one_of_pair(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const struct pair *pair = context;
    pair->tasks[index](pair->context);
}

void parallel_both(unsigned jobs, void (*first)(void *), void (*second)(void *), void *context)
{
    struct pair pair = {{first, second}, context};
    parallel_for(jobs, 2, run_one_of_pair, &pair);
}

unsigned parallel_available_jobs(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    if (cores < 1)
        return 1;
    return cores > MAX_JOBS ? MAX_JOBS : (unsigned)cores;
}
