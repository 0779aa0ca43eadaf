/* Parsing expressions, by precedence climbing. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/expr/node.h"

enum {
    MAX_NESTING = 200,
    MAX_TERMS = 100000, /* with those of the functions that it calls */
    MAX_TOTAL_TERMS = 2000000,
    MAX_ARGUMENTS = 32,
    LONGEST_WORD = 127
};

enum {
    LEVEL_OR = 1,
    LEVEL_AND,
    LEVEL_COMPARE,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER
};

typedef struct {
    const char *spelling, *operation;
    int level;
} infix;

/* A spelling comes before those that are its start. */
static const infix infixes[] = {
    {"**", "^", LEVEL_POWER},
    {"^", "^", LEVEL_POWER},
    {"*", "*", LEVEL_PRODUCT},
    {"/", "/", LEVEL_PRODUCT},
    {"%", "%", LEVEL_PRODUCT},
    {"+", "+", LEVEL_SUM},
    {"-", "-", LEVEL_SUM},
    {"<<", "shift_left", LEVEL_SHIFT},
    {">>", "shift_right", LEVEL_SHIFT},
    {"<=", "<=", LEVEL_COMPARE},
    {">=", ">=", LEVEL_COMPARE},
    {"<", "<", LEVEL_COMPARE},
    {">", ">", LEVEL_COMPARE},
    {"==", "==", LEVEL_COMPARE},
    {"!=", "!=", LEVEL_COMPARE},
    {"lt", "<", LEVEL_COMPARE},
    {"le", "<=", LEVEL_COMPARE},
    {"gt", ">", LEVEL_COMPARE},
    {"ge", ">=", LEVEL_COMPARE},
    {"eq", "==", LEVEL_COMPARE},
    {"ne", "!=", LEVEL_COMPARE},
    {"&&", "&&", LEVEL_AND},
    {"and", "&&", LEVEL_AND},
    {"||", "||", LEVEL_OR},
    {"or", "||", LEVEL_OR},
};

/* What an expression shares with the bodies of the functions that it calls. */
typedef struct {
    archsim_arena *arena;
    archsim_error *err;
    int nesting, terms;
    const char *text;
    const archsim_scope *scope;
    uint64_t draws;
} compilation;

typedef struct {
    archsim_scanner in;
    const archsim_scope *scope;
    compilation *whole;
} parser;

typedef struct {
    char text[LONGEST_WORD + 1];
} word;

static archsim_status parse_conditional(parser *p, archsim_expr_node *node);
static archsim_status parse_binary(parser *p, int level, archsim_expr_node *node);
static archsim_status parse_text(compilation *whole, const char *text, const archsim_scope *scope,
                                 archsim_location location, archsim_expr_node *node);

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static word word_of(const char *start, size_t length)
{
    word copy;
    length = length < LONGEST_WORD ? length : LONGEST_WORD;
    memcpy(copy.text, start, length);
    copy.text[length] = '\0';
    return copy;
}

static bool in_scope(const void *scope, const char *start, size_t length)
{
    return archsim_scope_find(scope, word_of(start, length).text) != NULL;
}

static bool looks_at(const parser *p, const char *token)
{
    if (*p->in.at != *token)
        return false;
    size_t length = strlen(token);
    return strncmp(p->in.at, token, length) == 0 &&
           !(is_name_char(*token) && is_name_char(p->in.at[length]));
}

static bool accept(parser *p, const char *token)
{
    archsim_scan_blanks(&p->in);
    bool found = looks_at(p, token);
    if (found)
        p->in.at += strlen(token);
    return found;
}

static archsim_status expect(parser *p, const char *token)
{
    if (accept(p, token))
        return ARCHSIM_OK;
    archsim_status status = archsim_scan_unexpected(&p->in, p->whole->err);
    archsim_error_append(p->whole->err, "; expected '%s'", token);
    return status;
}

static const archsim_operator *find_operator(const char *name)
{
    size_t count;
    const archsim_operator *operators = archsim_operators(&count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(operators[i].name, name) == 0)
            return &operators[i];
    }
    return NULL;
}

/* Not by line, so that reformatting a file keeps its draws; two alike lets differ in scope. */
static uint64_t next_salt(compilation *whole)
{
    uint64_t salt = archsim_hash_bytes(whole->draws++, whole->text, strlen(whole->text));
    const char *innermost = whole->scope ? whole->scope->name : "";
    return archsim_hash_bytes(salt, innermost, strlen(innermost));
}

/* The result may be one of the operands. */
static archsim_status apply(parser *p, const archsim_operator *operation,
                            const archsim_expr_node *operands, archsim_expr_node *result)
{
    const archsim_expr_node *kept =
        archsim_arena_copy(p->whole->arena, operands, (size_t)operation->arity, sizeof *operands);
    if (!kept)
        return archsim_no_memory(p->whole->err);
    const archsim_expr_node *pointers[3] = {0};
    for (int i = 0; i < operation->arity; i++)
        pointers[i] = &kept[i];
    ARCHSIM_TRY(archsim_expr_node_build(operation, pointers, &p->in, result, p->whole->err));
    if (operation->opcode == ARCHSIM_OP_DRAW)
        result->salt = next_salt(p->whole);
    return ARCHSIM_OK;
}

static archsim_expr_node constant(int64_t integer)
{
    return (archsim_expr_node){.value = archsim_integer(integer), .weight = 1};
}

static archsim_status unknown_name(const parser *p, const char *name, bool called)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (const archsim_scope *entry = p->scope; entry; entry = entry->outer) {
        if ((entry->bank == ARCHSIM_FUNCTION) == called)
            archsim_suggestion_offer(&suggestion, entry->name);
    }
    size_t count;
    const archsim_operator *operators = archsim_operators(&count);
    for (size_t i = 0; called && i < count; i++) {
        if (isalpha((unsigned char)operators[i].name[0]))
            archsim_suggestion_offer(&suggestion, operators[i].name);
    }
    archsim_error *err = p->whole->err;
    archsim_error_set(err, p->in.location, "unknown %s '%s'", called ? "function" : "name", name);
    if (strcmp(name, p->in.text) != 0)
        archsim_error_append(err, " in '%.200s'", p->in.text);
    archsim_error_suggest(err, &suggestion);
    if (!suggestion.nearest && p->scope)
        archsim_error_append(err, "; declare it before this line");
    return ARCHSIM_ERR_INPUT;
}

static archsim_status wrong_count(const parser *p, const char *name, size_t wanted, size_t given)
{
    return archsim_bad_input(p->whole->err, p->in.location,
                             "in '%.200s', %s takes %zu argument%s, not %zu", p->in.text, name,
                             wanted, wanted == 1 ? "" : "s", given);
}

static archsim_status call_declared(parser *p, const archsim_scope *entry, archsim_expr *arguments,
                                    size_t count, archsim_expr_node *node)
{
    const archsim_function *function = entry->function;
    if (count != function->argument_count)
        return wrong_count(p, entry->name, function->argument_count, count);
    archsim_scope names[MAX_ARGUMENTS];
    const archsim_scope *scope = entry->outer;
    for (size_t i = 0; i < count; i++) {
        names[i] =
            (archsim_scope){scope, function->arguments[i], ARCHSIM_ALIAS, .alias = &arguments[i]};
        scope = &names[i];
    }
    archsim_status status = parse_text(p->whole, function->body, scope, function->location, node);
    if (status == ARCHSIM_ERR_INPUT && p->in.location.file)
        archsim_error_append(p->whole->err, "\n  in %s, called at %s:%d", entry->name,
                             p->in.location.file, p->in.location.line);
    return status;
}

static archsim_status call_builtin(parser *p, const archsim_operator *operation,
                                   const archsim_expr *arguments, size_t count,
                                   archsim_expr_node *node)
{
    size_t arity = (size_t)operation->arity;
    if (count < arity || (count > arity && !operation->chains) || count == 0)
        return wrong_count(p, operation->name, arity, count);
    *node = arguments[0].root;
    for (size_t i = arity - 1; i < count; i++)
        ARCHSIM_TRY(apply(p, operation, (archsim_expr_node[]){*node, arguments[i].root}, node));
    return ARCHSIM_OK;
}

static archsim_status parse_call(parser *p, const char *name, archsim_expr_node *node)
{
    const archsim_scope *entry = archsim_scope_find(p->scope, name);
    while (entry && entry->bank != ARCHSIM_FUNCTION)
        entry = archsim_scope_find(entry->outer, name);
    const archsim_operator *builtin = find_operator(name);
    if (!entry && !builtin)
        return unknown_name(p, name, true);

    archsim_expr arguments[MAX_ARGUMENTS];
    size_t count = 0;
    if (!accept(p, ")")) {
        do
            ARCHSIM_TRY(parse_conditional(p, &arguments[count++].root));
        while (count < MAX_ARGUMENTS && accept(p, ","));
        ARCHSIM_TRY(expect(p, ")"));
    }
    return entry ? call_declared(p, entry, arguments, count, node)
                 : call_builtin(p, builtin, arguments, count, node);
}

static archsim_status resolve_name(const parser *p, const char *name, archsim_expr_node *node)
{
    const archsim_scope *entry = archsim_scope_find(p->scope, name);
    if (!entry) {
        *node = constant(strcmp(name, "true") == 0);
        return node->value.integer || strcmp(name, "false") == 0 ? ARCHSIM_OK
                                                                 : unknown_name(p, name, false);
    }
    *node = (archsim_expr_node){.slot = entry->slot, .dimension = entry->dimension, .weight = 1};
    switch (entry->bank) {
    case ARCHSIM_GLOBAL:
        node->opcode = ARCHSIM_OP_GLOBAL;
        break;
    case ARCHSIM_LOCAL:
        node->opcode = ARCHSIM_OP_LOCAL;
        node->locals = (uint64_t)1 << entry->slot;
        break;
    case ARCHSIM_CONSTANT:
        node->value = archsim_integer(entry->slot);
        break;
    case ARCHSIM_ALIAS:
        *node = entry->alias->root;
        break;
    case ARCHSIM_FUNCTION:
        return archsim_bad_input(p->whole->err, p->in.location,
                                 "in '%.200s', %s is a function; write %s(...)", p->in.text, name,
                                 name);
    case ARCHSIM_AMBIGUOUS:
        return archsim_bad_input(p->whole->err, p->in.location,
                                 "in '%.200s', '%s' is a choice of two parameters; write "
                                 "PARAMETER.%s",
                                 p->in.text, name, name);
    }
    return ARCHSIM_OK;
}

/* A name, or in single quotes a choice that has other characters. Empty if there is none. */
static word scan_word(parser *p)
{
    archsim_scan_blanks(&p->in);
    const char *start = p->in.at;
    const char *quote = *start == '\'' ? strchr(start + 1, '\'') : NULL;
    if (quote) {
        p->in.at = quote + 1;
        return word_of(start + 1, (size_t)(quote - start - 1));
    }
    while (is_name_char(*p->in.at))
        p->in.at++;
    return word_of(start, (size_t)(p->in.at - start));
}

static archsim_status parse_primary(parser *p, archsim_expr_node *node)
{
    if (accept(p, "(")) {
        ARCHSIM_TRY(parse_conditional(p, node));
        return expect(p, ")");
    }
    if (isdigit((unsigned char)*p->in.at) || *p->in.at == '.') {
        *node = constant(0);
        ARCHSIM_TRY(archsim_scan_quantity(&p->in, &node->value, &node->dimension, p->whole->err));
        node->is_zero = archsim_value_real(node->value) == 0 &&
                        archsim_dimension_equal(node->dimension, ARCHSIM_NUMBER);
        return ARCHSIM_OK;
    }
    word name = scan_word(p);
    if (!name.text[0])
        return archsim_scan_unexpected(&p->in, p->whole->err);
    return accept(p, "(") ? parse_call(p, name.text, node) : resolve_name(p, name.text, node);
}

static archsim_status parse_prefixed(parser *p, archsim_expr_node *node)
{
    if (accept(p, "+"))
        return parse_binary(p, LEVEL_POWER, node);
    int level = LEVEL_POWER;
    const char *operation = "!";
    if (accept(p, "-"))
        operation = "-x";
    else if (accept(p, "not"))
        level = LEVEL_COMPARE;
    else if (!accept(p, "!"))
        return parse_primary(p, node);
    ARCHSIM_TRY(parse_binary(p, level, node));
    return apply(p, find_operator(operation), node, node);
}

static const infix *next_infix(parser *p)
{
    archsim_scan_blanks(&p->in);
    for (size_t i = 0; *p->in.at && i < ARCHSIM_COUNT(infixes); i++) {
        if (looks_at(p, infixes[i].spelling))
            return &infixes[i];
    }
    return NULL;
}

/* In "layout == block", block is first of all a choice of layout. */
static bool accept_choice(parser *p, const archsim_expr_node *left, archsim_expr_node *right)
{
    if (left->opcode != ARCHSIM_OP_GLOBAL)
        return false;
    const archsim_scope *owner = p->scope;
    while (owner && !(owner->bank == ARCHSIM_GLOBAL && owner->slot == left->slot))
        owner = owner->outer;
    const char *start = p->in.at;
    char name[2 * sizeof(word)];
    snprintf(name, sizeof name, "%.*s.%s", LONGEST_WORD, owner ? owner->name : "",
             scan_word(p).text);
    const archsim_scope *choice = archsim_scope_find(p->scope, name);
    if (choice && choice->bank == ARCHSIM_CONSTANT) {
        *right = constant(choice->slot);
        return true;
    }
    p->in.at = start;
    return false;
}

static archsim_status parse_operators(parser *p, int level, archsim_expr_node *node)
{
    ARCHSIM_TRY(parse_prefixed(p, node));
    bool compared = false;
    for (const infix *next = next_infix(p); next && next->level >= level; next = next_infix(p)) {
        bool compares = next->level == LEVEL_COMPARE;
        if (compares && compared)
            return archsim_bad_input(p->whole->err, p->in.location,
                                     "'%.200s' chains comparisons; join them with 'and'",
                                     p->in.text);
        compared = compares;
        p->in.at += strlen(next->spelling);
        archsim_expr_node operands[2] = {*node};
        if (!compares || !accept_choice(p, node, &operands[1]))
            ARCHSIM_TRY(parse_binary(p, next->level + (next->level != LEVEL_POWER), &operands[1]));
        ARCHSIM_TRY(apply(p, find_operator(next->operation), operands, node));
    }
    return ARCHSIM_OK;
}

/* Operators of that level and above. Every recursion passes through here, so the limits do too. */
static archsim_status parse_binary(parser *p, int level, archsim_expr_node *node)
{
    compilation *whole = p->whole;
    if (whole->nesting >= MAX_NESTING || ++whole->terms > MAX_TERMS)
        return archsim_fail_at(whole->err, ARCHSIM_ERR_LIMIT, p->in.location,
                               "'%.200s' is too long or too deeply nested; split it with <let>",
                               p->in.text);
    whole->nesting++;
    archsim_status status = parse_operators(p, level, node);
    whole->nesting--;
    return status;
}

static archsim_status parse_conditional(parser *p, archsim_expr_node *node)
{
    ARCHSIM_TRY(parse_binary(p, LEVEL_OR, node));
    if (!accept(p, "?"))
        return ARCHSIM_OK;
    archsim_expr_node operands[3] = {*node};
    p->whole->nesting++;
    ARCHSIM_TRY(parse_conditional(p, &operands[1]));
    ARCHSIM_TRY(expect(p, ":"));
    ARCHSIM_TRY(parse_conditional(p, &operands[2]));
    p->whole->nesting--;
    return apply(p, find_operator("?:"), operands, node);
}

static archsim_status parse_text(compilation *whole, const char *text, const archsim_scope *scope,
                                 archsim_location location, archsim_expr_node *node)
{
    parser p = {{text, text, location, in_scope, scope}, scope, whole};
    ARCHSIM_TRY(parse_conditional(&p, node));
    return *p.in.at ? archsim_scan_unexpected(&p.in, whole->err) : ARCHSIM_OK;
}

archsim_status archsim_expr_compile(const char *text, const archsim_scope *scope,
                                    const archsim_dimension *dimension, archsim_location location,
                                    archsim_arena *arena, const archsim_expr **out,
                                    archsim_error *err)
{
    *out = NULL;
    archsim_expr *expr = archsim_arena_alloc(arena, 1, sizeof *expr);
    const char *kept_text = archsim_arena_text(arena, text);
    if (!expr || !kept_text)
        return archsim_no_memory(err);
    *expr = (archsim_expr){.text = kept_text, .location = location};
    compilation whole = {.arena = arena, .err = err, .text = text, .scope = scope};
    ARCHSIM_TRY(parse_text(&whole, text, scope, location, &expr->root));
    expr->root.terms = whole.terms;
    if (dimension && expr->root.is_zero)
        expr->root.dimension = *dimension;
    if (dimension)
        ARCHSIM_TRY(archsim_dimension_check(text, expr->root.dimension, *dimension, location, err));
    *out = expr;
    return ARCHSIM_OK;
}

archsim_status archsim_expr_count_terms(const archsim_expr *expr, int64_t *total,
                                        archsim_error *err)
{
    *total += expr->root.terms;
    if (*total > MAX_TOTAL_TERMS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, expr->location,
                               "calls insert more than %d terms in all; give what they repeat a "
                               "name with <let>",
                               MAX_TOTAL_TERMS);
    return ARCHSIM_OK;
}
