/* Keeps users' names as plain text, whatever they are written into. */
#ifndef ARCHSIM_VIZ_TEXT_ESCAPE_H
#define ARCHSIM_VIZ_TEXT_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

#include "core/base/arena.h"

typedef enum {
    ARCHSIM_AS_PLAIN,        /* for a terminal: one line, without control characters */
    ARCHSIM_AS_MARKUP,       /* content or an attribute in XML, SVG or HTML */
    ARCHSIM_AS_MARKUP_LINES, /* the same, keeping line breaks */
    ARCHSIM_AS_JSON,         /* a quoted string, which is also safe inside <script> */
    ARCHSIM_AS_CSV           /* a field that no spreadsheet takes for a formula */
} archsim_syntax;

/** Bytes that are not UTF-8 become U+FFFD. */
void archsim_write_escaped(FILE *file, const char *text, archsim_syntax syntax);

/** The same as a string, which may be text itself. NULL when memory runs out. */
const char *archsim_escaped(archsim_arena *arena, const char *text, archsim_syntax syntax);

/** The bytes in the character at the start of text, or 0 if they are not UTF-8. */
size_t archsim_character_size(const char *text);

/** How many characters archsim_write_escaped writes as ARCHSIM_AS_PLAIN. */
size_t archsim_character_count(const char *text);

/** Whether a shell takes the text for one word as it stands. */
bool archsim_is_plain_word(const char *text);

/** As one word of a shell, byte for byte. */
void archsim_write_shell_word(FILE *file, const char *text);

#endif
