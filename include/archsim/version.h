/* The one place that states the version; the build reads it from here. */
#ifndef ARCHSIM_VERSION_H
#define ARCHSIM_VERSION_H

#define ARCHSIM_VERSION "0.2.0"

#endif
