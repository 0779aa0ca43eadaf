/* What each public header puts around its declarations. */
#ifndef ARCHSIM_API_H
#define ARCHSIM_API_H

/* They get C linkage, and libarchsim.so exports them and nothing else. */
/* clang-format off */
#ifdef __cplusplus
#define ARCHSIM_BEGIN_DECLS _Pragma("GCC visibility push(default)") extern "C" {
#define ARCHSIM_END_DECLS _Pragma("GCC visibility pop") }
#else
#define ARCHSIM_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define ARCHSIM_END_DECLS _Pragma("GCC visibility pop")
#endif
/* clang-format on */

#endif
