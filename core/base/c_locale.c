#include "core/base/c_locale.h"

static _Thread_local locale_t callers_locale;
static _Thread_local int depth;

locale_t archsim_c_locale(void)
{
    /* For "C", glibc returns its own static object: this neither allocates nor fails. */
    static _Thread_local locale_t c;
    return c ? c : (c = newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void archsim_c_locale_enter(void)
{
    if (depth++ == 0)
        callers_locale = uselocale(archsim_c_locale());
}

int archsim_c_locale_leave(int result)
{
    if (--depth == 0)
        uselocale(callers_locale);
    return result;
}
