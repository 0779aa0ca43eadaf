#include "core/text/xml.h"

#include <libxml/parser.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/file.h"
#include "core/text/lines.h"
#include "core/text/words.h"

enum {
    MAX_DEPTH = 200,
    MAX_ATTRIBUTES = 1000,
    FLEETING_BYTES = 4096 /* of visited elements are released together */
};

/* libxml2 hands over five pointers for each attribute. */
enum {
    ATTRIBUTE_NAME,
    ATTRIBUTE_PREFIX,
    ATTRIBUTE_URI,
    ATTRIBUTE_VALUE,
    ATTRIBUTE_END,
    ATTRIBUTE_FIELDS
};

typedef struct {
    archsim_xml *element;
    const archsim_xml **next_child;
    size_t text_start;
} open_element;

typedef struct {
    xmlParserCtxt *parser;
    FILE *stream;
    const char *file;
    archsim_arena *arena; /* for the element being read: one of the next two */
    archsim_arena *lasting, fleeting;
    const archsim_xml_visitor *visitor; /* may be NULL */
    archsim_status status;
    archsim_error *err;
    open_element open[MAX_DEPTH + 1]; /* entry 0 holds the root as its child */
    int depth;
    bool root_only;
    ARCHSIM_ARRAY(char) text; /* of all open elements */
} builder;

static void stop(builder *tree, archsim_status status)
{
    tree->status = status;
    xmlStopParser(tree->parser);
}

/* The parser stands at the end of a start tag; people look for the line where it begins. */
static archsim_location tag_location(const builder *tree)
{
    const xmlParserInput *input = tree->parser->input;
    int line = input->line;
    for (const xmlChar *at = input->cur; at > input->base && at[-1] != '<'; at--)
        line -= at[-1] == '\n';
    return (archsim_location){tree->file, line};
}

static char *copy_span(archsim_arena *arena, const void *start, size_t length)
{
    char *copy = archsim_arena_alloc(arena, length + 1, 1);
    return copy ? memcpy(copy, start, length) : NULL;
}

/* With entities switched off, libxml2 leaves each ampersand of a value as "&#38;". */
static char *copy_value(archsim_arena *arena, const xmlChar *start, const xmlChar *end)
{
    char *value = copy_span(arena, start, (size_t)(end - start));
    if (!value)
        return NULL;
    char *to = value;
    for (const char *from = value; *from; to++) {
        *to = *from;
        from += *from == '&' && strncmp(from, "&#38;", 5) == 0 ? 5 : 1;
    }
    *to = '\0';
    return value;
}

static bool copy_attributes(archsim_arena *arena, const xmlChar **fields, int count,
                            archsim_xml *element)
{
    archsim_xml_attribute *attributes =
        archsim_arena_alloc(arena, (size_t)count, sizeof *attributes);
    if (!attributes)
        return false;
    element->attributes = attributes;
    for (int i = 0; i < count; i++, fields += ATTRIBUTE_FIELDS) {
        if (xmlStrEqual(fields[ATTRIBUTE_URI],
                        BAD_CAST "http://www.w3.org/2001/XMLSchema-instance"))
            continue;
        archsim_xml_attribute *attribute = &attributes[element->attribute_count++];
        const char *name = (const char *)fields[ATTRIBUTE_NAME];
        const char *prefix = (const char *)fields[ATTRIBUTE_PREFIX];
        attribute->name = prefix ? archsim_arena_printf(arena, "%s:%s", prefix, name)
                                 : archsim_arena_text(arena, name);
        attribute->value = copy_value(arena, fields[ATTRIBUTE_VALUE], fields[ATTRIBUTE_END]);
        if (!attribute->name || !attribute->value)
            return false;
    }
    return true;
}

static archsim_status too_many_attributes(const builder *tree, archsim_location location)
{
    return archsim_fail_at(tree->err, ARCHSIM_ERR_LIMIT, location,
                           "an element has more than %d attributes", MAX_ATTRIBUTES);
}

static archsim_status check_start(const builder *tree, int attribute_count, int defaulted_count)
{
    if (tree->status != ARCHSIM_OK)
        return tree->status;
    if (tree->depth == MAX_DEPTH)
        return archsim_fail_at(tree->err, ARCHSIM_ERR_LIMIT, tag_location(tree),
                               "elements nest more than %d deep", MAX_DEPTH);
    /* Like an entity, a default would let a small file stand for a vast one. */
    if (defaulted_count > 0)
        return archsim_bad_input(tree->err, tag_location(tree),
                                 "the DOCTYPE gives this element attributes, and it is not read; "
                                 "write them here");
    return attribute_count > MAX_ATTRIBUTES ? too_many_attributes(tree, tag_location(tree))
                                            : ARCHSIM_OK;
}

static archsim_status open_new(builder *tree, const char *name, const xmlChar **attributes,
                               int attribute_count)
{
    if (tree->visitor && tree->depth == 1 && archsim_words_find(tree->visitor->fleeting, name) >= 0)
        tree->arena = &tree->fleeting;
    archsim_xml *element = archsim_arena_alloc(tree->arena, 1, sizeof *element);
    if (!element)
        return archsim_no_memory(tree->err);
    *element = (archsim_xml){
        .name = archsim_arena_text(tree->arena, name), .location = tag_location(tree), .text = ""};
    if (!element->name || !copy_attributes(tree->arena, attributes, attribute_count, element))
        return archsim_no_memory(tree->err);
    open_element *parent = &tree->open[tree->depth++];
    *parent->next_child = element;
    parent->next_child = &element->next;
    tree->open[tree->depth] = (open_element){element, &element->children, tree->text.count};
    return tree->root_only ? ARCHSIM_ERR_CANCELLED : ARCHSIM_OK;
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces;
    builder *tree = context;
    archsim_status status = check_start(tree, attribute_count, defaulted_count);
    if (status == ARCHSIM_OK)
        status = open_new(tree, (const char *)name, attributes, attribute_count);
    if (status != ARCHSIM_OK)
        stop(tree, status);
}

static bool is_white_space(char c)
{
    return archsim_is_blank(c) || c == '\n';
}

static void on_text(void *context, const xmlChar *bytes, int length)
{
    builder *tree = context;
    size_t size = (size_t)length;
    while (tree->text.count == tree->open[tree->depth].text_start && size > 0 &&
           is_white_space((char)*bytes))
        bytes++, size--;
    if (size == 0)
        return;
    if (!archsim_array_reserve(&tree->text, tree->text.count + size)) {
        stop(tree, archsim_no_memory(tree->err));
        return;
    }
    memcpy(tree->text.items + tree->text.count, bytes, size);
    tree->text.count += size;
}

static void visit_child(builder *tree)
{
    open_element *root = &tree->open[1];
    archsim_status status = tree->visitor->visit(tree->visitor->context, root->element);
    root->element->children = NULL;
    root->next_child = &root->element->children;
    tree->arena = tree->lasting;
    if (tree->fleeting.used > FLEETING_BYTES)
        archsim_arena_clear(&tree->fleeting);
    if (status != ARCHSIM_OK)
        stop(tree, status);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    builder *tree = context;
    if (tree->status != ARCHSIM_OK)
        return;
    const open_element *closed = &tree->open[tree->depth--];
    size_t end = tree->text.count;
    while (end > closed->text_start && is_white_space(tree->text.items[end - 1]))
        end--;
    tree->text.count = closed->text_start;
    if (end > closed->text_start)
        closed->element->text =
            copy_span(tree->arena, tree->text.items + closed->text_start, end - closed->text_start);
    if (!closed->element->text)
        stop(tree, archsim_no_memory(tree->err));
    else if (tree->visitor && tree->depth == 1)
        visit_child(tree);
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    builder *tree = context;
    stop(tree, archsim_bad_input(tree->err, tag_location(tree),
                                 "the file declares the entity '%s', and entities are not read; "
                                 "use <param> or <include>",
                                 (const char *)name));
}

static const char *remedy(int code)
{
    switch (code) {
    case XML_ERR_LT_IN_ATTRIBUTE:
        return "; write lt or le in a comparison, or &lt;";
    case XML_ERR_NAME_REQUIRED:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
        return "; a plain & is written &amp;, and in a condition 'and'";
    case XML_ERR_ATTRIBUTE_NOT_STARTED:
        return "; put the value in straight quotes";
    case XML_ERR_INVALID_CHAR:
        return "; save the file as UTF-8";
    case XML_ERR_HYPHEN_IN_COMMENT:
        return "; XML allows no -- in a comment";
    case XML_ERR_RESERVED_XML_NAME:
        return "; remove what stands before <?xml";
    default:
        return "";
    }
}

#if LIBXML_VERSION >= 21200
typedef const xmlError reported_error;
#else
typedef xmlError reported_error;
#endif

static void on_error(void *context, reported_error *error)
{
    builder *tree = context;
    if (error->level < XML_ERR_ERROR || tree->status != ARCHSIM_OK)
        return;
    const char *message = error->message ? error->message : "not well formed";
    archsim_location location = {tree->file, error->line};
    tree->status =
        error->code == XML_ERR_NO_MEMORY
            ? archsim_no_memory(tree->err)
            : archsim_bad_input(tree->err, location, "bad XML: %.*s%s", (int)strcspn(message, "\n"),
                                message, remedy(error->code));
}

/* libxml2 counts lines by LF alone. UTF-16, which has zero bytes, is left as it is. */
static void replace_lone_returns(char *bytes, size_t count, FILE *rest)
{
    if (memchr(bytes, '\0', count))
        return;
    const char *end = bytes + count;
    for (char *at = bytes; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if ((at + 1 < end ? at[1] : ungetc(getc(rest), rest)) != '\n')
            *at = '\n';
    }
}

static int read_bytes(void *context, char *buffer, int size)
{
    builder *tree = context;
    /* libxml2 compares all pairs of a tag's attributes, before on_start could count them. */
    const xmlParserCtxt *parser = tree->parser;
    if (tree->status == ARCHSIM_OK && parser &&
        parser->maxatts / ATTRIBUTE_FIELDS + parser->nsNr > 4 * MAX_ATTRIBUTES)
        tree->status =
            too_many_attributes(tree, (archsim_location){tree->file, parser->input->line});
    if (tree->status != ARCHSIM_OK)
        return 0;
    size_t count = fread(buffer, 1, (size_t)size, tree->stream);
    if (ferror(tree->stream))
        tree->status = archsim_file_fail(tree->file, "read", tree->err);
    replace_lone_returns(buffer, count, tree->stream);
    return (int)count;
}

/* XML forbids them before <?xml, but pasted files have them. Returns the line that follows. */
static int skip_leading_blanks(FILE *stream)
{
    int line = 1, byte;
    while (is_white_space((char)(byte = getc(stream))))
        line += byte == '\n';
    ungetc(byte, stream);
    return line;
}

static void run_parser(builder *tree)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .entityDecl = on_entity,
                             .serror = on_error};
    xmlInitParser();
    int first_line = skip_leading_blanks(tree->stream);
    tree->parser =
        xmlCreateIOParserCtxt(&handler, tree, read_bytes, NULL, tree, XML_CHAR_ENCODING_NONE);
    if (!tree->parser) {
        tree->status = archsim_no_memory(tree->err);
        return;
    }
    tree->parser->input->line = first_line;
    /* Faults of encoding bypass the parser's handler, and would be printed. This is per thread. */
    xmlStructuredErrorFunc outer_handler = xmlStructuredError;
    void *outer_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(tree, on_error);
    xmlCtxtUseOptions(tree->parser, XML_PARSE_NONET);
    xmlParseDocument(tree->parser);
    xmlSetStructuredErrorFunc(outer_context, outer_handler);
    xmlFreeDoc(tree->parser->myDoc);
    xmlFreeParserCtxt(tree->parser);
}

/* Closes the stream, which is NULL if it could not be opened. */
static archsim_status read_stream(builder *tree, const archsim_xml **root)
{
    *root = NULL;
    if (!tree->stream)
        return archsim_file_fail(tree->file, "read", tree->err);
    tree->lasting = tree->arena;
    tree->open[0].next_child = root;
    run_parser(tree);
    fclose(tree->stream);
    free(tree->text.items);
    archsim_arena_clear(&tree->fleeting);
    if (tree->status == ARCHSIM_OK && (!*root || tree->depth > 0))
        return archsim_bad_input(tree->err, (archsim_location){.file = tree->file},
                                 "bad XML: it ends early");
    return tree->status;
}

static archsim_status read_tree(const char *file, FILE *stream, archsim_arena *arena,
                                const archsim_xml **root, archsim_error *err)
{
    builder tree = {.stream = stream, .file = file, .arena = arena, .err = err};
    archsim_status status = read_stream(&tree, root);
    if (status != ARCHSIM_OK)
        *root = NULL;
    return status;
}

archsim_status archsim_xml_parse(const char *file, const char *bytes, size_t size,
                                 archsim_arena *arena, const archsim_xml **root, archsim_error *err)
{
    *root = NULL;
    file = archsim_arena_text(arena, file);
    return file ? read_tree(file, fmemopen((void *)bytes, size, "r"), arena, root, err)
                : archsim_no_memory(err);
}

archsim_status archsim_xml_read(const char *path, archsim_arena *arena, const archsim_xml **root,
                                archsim_error *err)
{
    *root = NULL;
    path = archsim_arena_text(arena, path);
    return path ? read_tree(path, fopen(path, "re"), arena, root, err) : archsim_no_memory(err);
}

archsim_status archsim_xml_visit(const char *file, const char *bytes, size_t size,
                                 const archsim_xml_visitor *visitor, archsim_arena *arena,
                                 const archsim_xml **root, archsim_error *err)
{
    builder tree = {.stream = fmemopen((void *)bytes, size, "r"),
                    .file = file,
                    .arena = arena,
                    .visitor = visitor,
                    .err = err};
    return read_stream(&tree, root);
}

const archsim_xml *archsim_xml_peek(const char *path, archsim_arena *arena)
{
    const archsim_xml *root;
    builder tree = {.stream = fopen(path, "re"), .file = path, .arena = arena, .root_only = true};
    read_stream(&tree, &root);
    return root;
}
