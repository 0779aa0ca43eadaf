/* Machines written inside tests. Each lives until the next is loaded. */
#ifndef ARCHSIM_TESTS_MACHINES_H
#define ARCHSIM_TESTS_MACHINES_H

#include "core/machine/hardware_layout.h"
#include "tests/support/check.h"

/** A part "node" of one memory and two cores. */
#define NODE_PART                                                                                  \
    "<part name='node'><memory name='ram'/><arithmetic name='core' count='2'>"                     \
    "<op name='flop' rate='1G/s'/></arithmetic><link from='core[*]' to='ram'/></part>"

/** The scratch file m.xml, holding this inside <machine name='m'>. */
const char *machine_file(const char *content);

/** The scratch file p.xml, holding this inside <platform>. */
const char *platform_file(const char *content);

/** With the default parameters, but for one setting such as "wire=2GB/s", which may be NULL. */
archsim_hardware *hardware_at(const char *name_or_path, int64_t cores, const char *setting);
archsim_hardware *hardware_holding(const char *content);

/** The message with which a machine is refused. */
const char *machine_fault_at(const char *name_or_path);

typedef struct {
    const char *content, *message;
} refusal;

/** Each content, once wrapped in a file, must be refused with its file, a line and the message. */
void check_refusals(const char *(*wrap)(const char *), const refusal *rows, size_t count);
#define CHECK_REFUSALS(wrap, ...)                                                                  \
    check_refusals(wrap, (const refusal[]){__VA_ARGS__},                                           \
                   ARCHSIM_COUNT(((const refusal[]){__VA_ARGS__})))

archsim_element element_at(archsim_hardware *hardware, const char *path);

/** The hops live until the next call. */
const archsim_hops *hops_between(archsim_hardware *hardware, archsim_element from,
                                 archsim_element to);

/** The channels of a route, with "; " between them; or the message with which it fails. */
const char *route_text(archsim_hardware *hardware, const char *from, const char *to);

#endif
