#include "cmd/record/process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/vector.h"

void relay_start(struct relay *relay)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    *relay = (struct relay){0};
    sigemptyset(&relay->held);
    sigaddset(&relay->held, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&relay->held, endings[i]);
    }
    sigprocmask(SIG_BLOCK, &relay->held, &relay->former_mask);
    /* While this is ignored, the system throws away the status of a child. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &relay->former_child_action);
}

void relay_stop(const struct relay *relay)
{
    sigaction(SIGCHLD, &relay->former_child_action, NULL);
    sigprocmask(SIG_SETMASK, &relay->former_mask, NULL);
}

int relay_run(struct relay *relay, int work(void *context), void *context)
{
    const pid_t child = fork();
    if (child < 0)
        return -1;
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one that cannot be passed on */
        relay_stop(relay);
        _exit(work(context));
    }
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender;
        const int number = sigwaitinfo(&relay->held, &sender);
        if (number < 0 || number == SIGCHLD)
            continue;
        relay->interruption = number;
        /* The keys of a terminal signal the whole group, and the child with it. */
        if (sender.si_code != SI_KERNEL || (number != SIGINT && number != SIGQUIT))
            kill(child, number);
    }
    return status;
}

void relay_end(const struct relay *relay, int status)
{
    if (!WIFSIGNALED(status))
        _exit(WEXITSTATUS(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* ours would replace the child's */
    sigaction(WTERMSIG(status), &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    relay_stop(relay);
    (void)raise(WTERMSIG(status));
    _exit(128 + WTERMSIG(status));
}
