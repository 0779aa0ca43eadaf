#include "core/study/uncertainty/account.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void archsim_account_add(archsim_account *account, archsim_term term, const char *format, ...)
{
    if (term.above == 0 && term.below == 0)
        term.above = term.below = fabs(term.width);
    if (!(term.above + term.below > 1e-12))
        return;
    if (account->count == ARCHSIM_MAX_TERMS) {
        archsim_term *last = &account->items[ARCHSIM_MAX_TERMS - 1];
        last->key += term.key;
        last->width = hypot(last->width, term.width);
        last->above = hypot(last->above, term.above);
        last->below = hypot(last->below, term.below);
        snprintf(last->name, sizeof last->name, "other sources");
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(term.name, sizeof term.name, format, arguments);
    va_end(arguments);
    account->items[account->count++] = term;
}

archsim_spread archsim_account_spread(const archsim_account *account, int side)
{
    archsim_spread all = {0, ARCHSIM_MOST_FREEDOM};
    for (const archsim_term *term = account->items; term < account->items + account->count; term++)
        all = archsim_spread_join(
            (archsim_spread){side > 0 ? term->above : term->below, term->degrees_of_freedom}, all);
    return all;
}

archsim_forecast archsim_account_forecast(const archsim_account *account, double seconds,
                                          archsim_basis basis)
{
    archsim_forecast forecast =
        archsim_forecast_make(seconds, basis, archsim_account_spread(account, 1));
    forecast.low_s =
        archsim_forecast_make(seconds, basis, archsim_account_spread(account, -1)).low_s;
    return forecast;
}

static const archsim_term *find_term(const archsim_account *account, uint64_t key)
{
    for (size_t i = 0; i < account->count; i++) {
        if (account->items[i].key == key)
            return &account->items[i];
    }
    return NULL;
}

static archsim_spread join_term(archsim_spread all, const archsim_term *term, double width)
{
    return archsim_spread_join((archsim_spread){fabs(width), term->degrees_of_freedom}, all);
}

archsim_spread archsim_ratio_spread(const archsim_account *a, const archsim_account *b)
{
    archsim_spread all = {0, ARCHSIM_MOST_FREEDOM};
    for (const archsim_term *term = a->items; term < a->items + a->count; term++) {
        const archsim_term *same = find_term(b, term->key);
        all = join_term(all, term, term->width - (same ? same->width : 0));
    }
    for (const archsim_term *term = b->items; term < b->items + b->count; term++) {
        if (!find_term(a, term->key))
            all = join_term(all, term, term->width);
    }
    return all;
}
