#include "cmd/profiles.h"

#include "cmd/failure.h"
#include "cmd/options.h"

bool open_profile(struct invocation *invocation, const char *path)
{
    struct profile *profile = &invocation->profile;
    if (path && !profile_read_file(profile, path, &invocation->error))
        return false;
    if (profile->warning)
        print_warning(profile->warning);
    profile->sample_file.event = option_text(invocation, "event");
    return !profile->sample_file.event || profile_holds_samples(profile) ||
           error_set(&invocation->error,
                     "--event chooses among the events of a perf.data; give one as the profile");
}

bool load_samples(struct invocation *invocation, const struct link *link)
{
    struct profile *profile = &invocation->profile;
    if (!profile_holds_samples(profile))
        return true;
    samples_free(&profile->samples);
    if (!samples_load(&profile->samples, &profile->sample_file, link, &invocation->error))
        return false;
    vector_each (warning, &profile->samples.warnings)
        print_warning(*warning);
    return true;
}
