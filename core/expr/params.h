/* The named values of one machine or algorithm. Entry i is global slot i of its expressions. */
#ifndef ARCHSIM_EXPR_PARAMS_H
#define ARCHSIM_EXPR_PARAMS_H

#include "archsim/model.h"
#include "core/base/array.h"
#include "core/expr/expr.h"
#include "core/text/xml.h"

typedef struct {
    const char *name;
    const char *about; /* may be NULL */
    archsim_location location;
    enum {
        ARCHSIM_PARAM_SETTABLE, /* <param> */
        ARCHSIM_PARAM_DERIVED,  /* <let> */
        ARCHSIM_PARAM_GIVEN     /* by the run, such as procs */
    } kind;
    archsim_dimension dimension;
    const archsim_expr *value;     /* the default or the definition, over earlier entries */
    const archsim_expr *min, *max; /* may be NULL */
    bool whole;
    bool implicit;              /* every machine has it, so lists leave it out */
    bool from_input;            /* an input file replaced its default */
    bool unranged;              /* the model is trusted at any value, measured or not */
    bool remembered;            /* a calibration brings the one value that its runs had */
    const char *const *choices; /* words that stand for 0, 1, 2... */
    size_t choice_count;
    bool takes_fastest; /* unless it is set, studies try its values; `value` is the first */
    bool read_by_steps; /* of such a one: it acts on the run not only through other entries */
    struct {
        const archsim_expr *divides; /* a whole number takes the divisors of this */
        const archsim_expr *up_to;   /* the last value to try; may be NULL */
        const char *with;            /* it is tried only if one of these is; may be NULL */
    } search;
    /* Above 1, fit may estimate it: its prior is log-normal about the default, and this factor
     * is one standard deviation. Otherwise 0. */
    double prior_factor;
} archsim_param;

/** Empty when zeroed. */
typedef struct {
    ARCHSIM_ARRAY(archsim_param) list;
    const archsim_scope *scope; /* all entries so far, and their choices */
    size_t name_count;          /* with choices and functions */
    int64_t terms;
} archsim_params;

/** Add an entry; its strings are borrowed, and a name may stand once. */
archsim_status archsim_params_add(archsim_params *params, const archsim_param *param,
                                  archsim_arena *arena, archsim_error *err);

/** The same for a function. A body of NULL means that memory ran out. */
archsim_status archsim_params_add_function(archsim_params *params, const char *name,
                                           const archsim_function *function, archsim_arena *arena,
                                           archsim_error *err);

/** Add a <param>, <let> or <function> element. */
archsim_status archsim_params_read(archsim_params *params, const archsim_xml *element,
                                   archsim_arena *arena, archsim_error *err);
void archsim_params_clear(archsim_params *params);

/** The distinct names in an element's `args`; none if it has no such attribute. */
archsim_status archsim_arguments_read(const archsim_xml *element, archsim_arena *arena,
                                      const char *const **names, size_t *count, archsim_error *err);

/** Also mark each entry whose default or definition follows from a marked one. */
void archsim_params_mark_followers(const archsim_params *params, bool *marks);

/** Which parameter a name means. It may start with "machine." or "algorithm.". */
typedef struct {
    bool of_machine;
    size_t index;
} archsim_param_ref;

/** Either set may be NULL. A name in neither or in both is an error. */
archsim_status archsim_params_find(const archsim_params *machine, const archsim_params *algorithm,
                                   const char *name, archsim_param_ref *ref, archsim_error *err);

/** The value that a setting gives a parameter, checked against its dimension and choices. */
archsim_status archsim_param_value(const archsim_param *param, const archsim_setting *setting,
                                   archsim_value *value, archsim_error *err);

/** One entry's value, from a setting or with NULL from its default, checked against its range. */
archsim_status archsim_param_resolve(const archsim_param *param, const archsim_setting *setting,
                                     const archsim_env *env, archsim_value *value,
                                     archsim_error *err);

/**
 * Fill values[i] for one of the two sets, from the settings that name its parameters (the last
 * wins), else from defaults, and check the ranges. The caller has filled in the given entries.
 */
archsim_status archsim_params_resolve(const archsim_params *machine,
                                      const archsim_params *algorithm, bool of_machine,
                                      const archsim_setting *settings, size_t setting_count,
                                      archsim_value *values, archsim_error *err);

#endif
