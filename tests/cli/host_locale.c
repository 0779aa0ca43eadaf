/* Linked to the command, this makes it a host program whose locale has a decimal comma. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((destructor)) static void check_locale(void)
{
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    if (half[1] == ',')
        return;
    fputs("the locale has no decimal comma, or the library has changed it\n", stderr);
    _Exit(1);
}

__attribute__((constructor)) static void set_locale(void)
{
    setlocale(LC_ALL, ""); /* NOLINT(concurrency-mt-unsafe): before any thread starts */
    check_locale();
}
