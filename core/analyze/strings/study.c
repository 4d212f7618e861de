#include "core/analyze/strings/study.h"

#include "core/model/request.h"

const char *const grouping_words[GROUPINGS] = {"pool", "file", "string"};

static bool wants_pieces(const struct pool_question *question)
{
    return question->grouping != BY_POOL || question->pattern;
}

unsigned pool_question_needs(const struct pool_question *question)
{
    return NEED_OUTPUT_POOLS | (wants_pieces(question) ? NEED_DEBUG_OWNERS : 0);
}

static void rank_pieces(struct pool_study *study)
{
    piece_list all = {0};
    if (!study->question.pattern)
        pieces_find(&all, study->link, &study->pools, NULL);
    const piece_list *among = study->question.pattern ? &study->matches : &all;
    pieces_rank(&study->most_repeated, study->link, among, PIECES_MOST_REPEATED, study->question.most_ranked);
    pieces_rank(&study->largest, study->link, among, PIECES_LARGEST, study->question.most_ranked);
    vector_free(&all);
}

void pool_study_make(struct pool_study *study, const struct link *link, const struct pool_question *question)
{
    *study = (struct pool_study){.link = link, .question = *question};
    pools_select(&study->pools, link, &question->sections);
    study->totals = pools_total(link, &study->pools);
    study->limit = pools_limit(link, &study->pools, wants_pieces(question));
    missed_savings_find(&study->missed, link, &study->pools);
    if (question->pattern)
        pieces_find(&study->matches, link, &study->pools, question->pattern);
    if (question->grouping == BY_FILE)
        shares_by_section(&study->shares, link, &study->pools);
    if (question->grouping == BY_STRING)
        rank_pieces(study);
}

void pool_study_free(struct pool_study *study)
{
    vector_free(&study->pools);
    missed_savings_free(&study->missed);
    vector_free(&study->shares);
    vector_free(&study->matches);
    vector_free(&study->most_repeated);
    vector_free(&study->largest);
}
