/* Lists of words in one string. */
#ifndef ARCHSIM_TEXT_WORDS_H
#define ARCHSIM_TEXT_WORDS_H

#include "core/base/arena.h"
#include "core/base/fail.h"
#include "core/base/map.h"

/** The position of a word in a list with single spaces, or -1. A NULL list is empty. */
int archsim_words_find(const char *list, const char *word);

/** Append the word of such a list that is nearest to a misspelt one, or else the whole list. */
void archsim_words_suggest(const char *list, const char *word, archsim_error *err);

/** Append the name that is nearest to a misspelt one. False if none is near. */
bool archsim_names_suggest(const archsim_names *names, const char *word, archsim_error *err);

/** As archsim_names_add, but a new name is first copied into the arena. */
int64_t archsim_names_keep(archsim_names *names, const char *name, archsim_arena *arena);

/** Copies of the words in text, which blanks or commas separate. NULL when memory runs out. */
const char **archsim_words_split(const char *text, archsim_arena *arena, size_t *count);

#endif
