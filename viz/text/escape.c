#include "viz/text/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd";

size_t archsim_character_size(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    bool barred_from_xml = code == 0xfffe || code == 0xffff;
    return code < least[size] || code > 0x10ffff || surrogate || barred_from_xml ? 0 : size;
}

/* The length of the start of text that every syntax takes as it is. */
static size_t harmless_length(const char *text)
{
    const signed char *at = (const signed char *)text;
    while (*at > '\'' ? *at != '<' && *at != '>' && *at != '\\' && *at != 0x7f
                      : *at == ' ' || *at == '%')
        at++;
    return (size_t)((const char *)at - text);
}

size_t archsim_character_count(const char *text)
{
    size_t count = 0;
    for (; *text; count++) {
        size_t size = archsim_character_size(text);
        text += size ? size : 1;
    }
    return count;
}

static void write_ascii(FILE *file, char c, archsim_syntax syntax)
{
    bool markup = syntax == ARCHSIM_AS_MARKUP || syntax == ARCHSIM_AS_MARKUP_LINES;
    bool control = (c < ' ' || c == 0x7f) && !(c == '\n' && syntax == ARCHSIM_AS_MARKUP_LINES);
    if (syntax == ARCHSIM_AS_JSON && (control || c == '<'))
        fprintf(file, "\\u%04x", (unsigned)c);
    else if (syntax == ARCHSIM_AS_JSON && (c == '"' || c == '\\'))
        fprintf(file, "\\%c", c);
    else if (markup && strchr("<>&\"'", c))
        fprintf(file, "&#%d;", c);
    else if (syntax == ARCHSIM_AS_CSV && c == '"')
        fputs("\"\"", file);
    else
        putc_unlocked(control ? ' ' : c, file);
}

/* A terminal obeys U+0080 to U+009F as it does an escape. */
static bool is_high_control(const char *text)
{
    return (unsigned char)text[0] == 0xc2 && (unsigned char)text[1] < 0xa0;
}

static bool starts_formula(const char *text)
{
    while (*text && (unsigned char)*text <= ' ')
        text++;
    return *text && strchr("=+-@", *text);
}

void archsim_write_escaped(FILE *file, const char *text, archsim_syntax syntax)
{
    /* Some spreadsheets split at semicolons, after which a formula could start. */
    bool quoted = syntax == ARCHSIM_AS_JSON || (syntax == ARCHSIM_AS_CSV && strpbrk(text, ",;\""));
    if (quoted)
        putc_unlocked('"', file);
    if (syntax == ARCHSIM_AS_CSV && starts_formula(text))
        fputc('\'', file);
    while (*text) {
        size_t run = harmless_length(text), size = run > 0 ? run : archsim_character_size(text);
        if (run > 0)
            fwrite_unlocked(text, 1, run, file);
        else if (size == 1)
            write_ascii(file, *text, syntax);
        else if (size == 0 || is_high_control(text))
            fputs(replacement, file);
        else
            fwrite(text, 1, size, file);
        text += size ? size : 1;
    }
    if (quoted)
        putc_unlocked('"', file);
}

const char *archsim_escaped(archsim_arena *arena, const char *text, archsim_syntax syntax)
{
    if (syntax == ARCHSIM_AS_PLAIN && !text[harmless_length(text)])
        return text;
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!file)
        return NULL;
    archsim_write_escaped(file, text, syntax);
    bool whole = !ferror(file);
    const char *copy = fclose(file) == 0 && whole ? archsim_arena_text(arena, bytes) : NULL;
    free(bytes);
    return copy;
}

bool archsim_is_plain_word(const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    return *text && !text[strspn(text, plain)];
}

void archsim_write_shell_word(FILE *file, const char *text)
{
    if (archsim_is_plain_word(text)) {
        fputs(text, file);
        return;
    }
    fputc('\'', file);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", file);
        fputc(*text, file);
    }
    fputc('\'', file);
}
