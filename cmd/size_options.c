#include "cmd/size_options.h"

#include "cmd/options.h"

static bool read_dimensions(struct invocation *invocation, const char *list, const char *other_word,
                            struct size_question *question)
{
    const char *words[DIMENSIONS + 1] = {[DIMENSIONS] = other_word};
    memcpy(words, dimension_words, sizeof dimension_words);
    for (unsigned level = 0;; level++) {
        const size_t length = strcspn(list, ",");
        unsigned dimension = 0;
        if (!choose_word(invocation, "by", arena_copy(&invocation->arena, list, length), words,
                         COUNT_OF(words), &dimension))
            return false;
        if (dimension == DIMENSIONS)
            return error_set(&invocation->error, "--by %s is a list of its own, without levels or filters",
                             other_word);
        if (level == MOST_LEVELS)
            return error_set(&invocation->error, "--by takes at most %d dimensions", MOST_LEVELS);
        question->by[level] = dimension;
        if (!list[length])
            return true;
        list += length + 1;
    }
}

bool size_question_besides(struct invocation *invocation, const char *other_word,
                           struct size_question *question)
{
    const char *list = option_text(invocation, "by");
    unsigned measure = MEASURE_MEMORY;
    if (!option_choice(invocation, "measure", measure_words, SIZE_MEASURES, &measure))
        return false;
    *question = (struct size_question){.measure = measure,
                                       .sections = option_texts(invocation, "section"),
                                       .files = option_texts(invocation, "file"),
                                       .jobs = invocation->jobs};
    return read_dimensions(invocation, list ? list : dimension_words[BY_SECTION], other_word, question);
}

bool size_question_from_options(struct invocation *invocation, struct size_question *question)
{
    return size_question_besides(invocation, NULL, question);
}
