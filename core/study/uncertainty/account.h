/* The account of a forecast's uncertainty: one term for each independent source. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_ACCOUNT_H
#define ARCHSIM_STUDY_UNCERTAINTY_ACCOUNT_H

#include "core/study/uncertainty/forecast.h"

enum {
    ARCHSIM_MAX_TERMS = 32
};

typedef struct {
    archsim_doubt_kind kind;
    char name[64];
    uint64_t key; /* equal in two accounts if both times move with one and the same error */
    /* Of ln(time), with the source at the top of its own 90% interval. It has a sign. */
    double width;
    double degrees_of_freedom;
    double above, below; /* how far it takes the interval each way; both 0 for |width| */
} archsim_term;

/** Empty when zeroed. It holds no pointers, so it outlives its study. */
typedef struct {
    archsim_term items[ARCHSIM_MAX_TERMS];
    size_t count;
} archsim_account;

/** Add a term with a name, unless it is nothing. In a full account it joins the last one. */
void archsim_account_add(archsim_account *account, archsim_term term, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/** All terms together: above the time for a side of 1, and below it for -1. */
archsim_spread archsim_account_spread(const archsim_account *account, int side);

archsim_forecast archsim_account_forecast(const archsim_account *account, double seconds,
                                          archsim_basis basis);

/** Of ln(a's time / b's time). What moves both alike cancels. */
archsim_spread archsim_ratio_spread(const archsim_account *a, const archsim_account *b);

#endif
