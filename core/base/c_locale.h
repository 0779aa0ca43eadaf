/*
 * Files and messages must not depend on the locale of the program that links the library. The
 * build includes this header in each of the library's sources, so that the C library's functions
 * for text always work in the "C" locale. The program's own locale, and its callbacks, are left
 * alone.
 */
#ifndef ARCHSIM_BASE_C_LOCALE_H
#define ARCHSIM_BASE_C_LOCALE_H

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

locale_t archsim_c_locale(void) __attribute__((const));

/** Put this thread in the "C" locale, and back again. Pairs may nest. Leaving returns `result`. */
void archsim_c_locale_enter(void);
int archsim_c_locale_leave(int result);

/** For a call that returns an int and has no form that takes a locale. */
#define ARCHSIM_IN_C_LOCALE(call) (archsim_c_locale_enter(), archsim_c_locale_leave(call))

/* With _FORTIFY_SOURCE or optimisation, the C library may have macros of these names. */
#undef asprintf
#undef fprintf
#undef snprintf
#undef tolower
#undef toupper
#undef isalpha
#undef isalnum

#define asprintf(...) ARCHSIM_IN_C_LOCALE(asprintf(__VA_ARGS__))
#define fprintf(...) ARCHSIM_IN_C_LOCALE(fprintf(__VA_ARGS__))
#define snprintf(...) ARCHSIM_IN_C_LOCALE(snprintf(__VA_ARGS__))
#define vasprintf(...) ARCHSIM_IN_C_LOCALE(vasprintf(__VA_ARGS__))
#define vfprintf(...) ARCHSIM_IN_C_LOCALE(vfprintf(__VA_ARGS__))
#define vsnprintf(...) ARCHSIM_IN_C_LOCALE(vsnprintf(__VA_ARGS__))
#define strtod(...) strtod_l(__VA_ARGS__, archsim_c_locale())
#define strptime(...) strptime_l(__VA_ARGS__, archsim_c_locale())
#define strcasecmp(...) strcasecmp_l(__VA_ARGS__, archsim_c_locale())
#define strncasecmp(...) strncasecmp_l(__VA_ARGS__, archsim_c_locale())
#define tolower(c) (tolower_l)(c, archsim_c_locale())
#define toupper(c) (toupper_l)(c, archsim_c_locale())
#define isalpha(c) (isalpha_l)(c, archsim_c_locale())
#define isalnum(c) (isalnum_l)(c, archsim_c_locale())

#endif
