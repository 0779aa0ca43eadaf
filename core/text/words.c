#include "core/text/words.h"

#include <string.h>

int archsim_words_find(const char *list, const char *word)
{
    size_t wanted = strlen(word);
    for (int position = 0; list && *list; position++) {
        size_t length = (size_t)(strchrnul(list, ' ') - list);
        if (length == wanted && memcmp(list, word, length) == 0)
            return position;
        list += length + (list[length] == ' ');
    }
    return -1;
}

void archsim_words_suggest(const char *list, const char *word, archsim_error *err)
{
    archsim_arena arena = {0};
    size_t count = 0;
    const char **words = archsim_words_split(list ? list : "", &arena, &count);
    archsim_suggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < count; i++)
        archsim_suggestion_offer(&suggestion, words[i]);
    archsim_error_suggest(err, &suggestion);
    for (size_t i = 0; i < count && !suggestion.nearest; i++)
        archsim_error_append(err, "%s%s", i == 0 ? "; the choices are " : ", ", words[i]);
    archsim_arena_clear(&arena);
}

bool archsim_names_suggest(const archsim_names *names, const char *word, archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < names->list.count; i++)
        archsim_suggestion_offer(&suggestion, names->list.items[i]);
    archsim_error_suggest(err, &suggestion);
    return suggestion.nearest != NULL;
}

int64_t archsim_names_keep(archsim_names *names, const char *name, archsim_arena *arena)
{
    int64_t number = archsim_names_find(names, name);
    if (number < 0 && (name = archsim_arena_text(arena, name)))
        number = archsim_names_add(names, name);
    return number;
}

const char **archsim_words_split(const char *text, archsim_arena *arena, size_t *count)
{
    static const char separators[] = " ,\t\r\n";
    *count = 0;
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += strchr(separators, *at) != NULL;
    char *rest = archsim_arena_text(arena, text);
    const char **words = archsim_arena_alloc(arena, most, sizeof *words);
    if (!rest || !words)
        return NULL;
    for (char *word = strsep(&rest, separators); word; word = strsep(&rest, separators)) {
        if (*word)
            words[(*count)++] = word;
    }
    return words;
}
