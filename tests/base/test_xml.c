#include <stdio.h>
#include <string.h>

#include "core/base/array.h"
#include "core/text/xml.h"
#include "tests/support/check.h"

static archsim_arena arena;

static int tear_down(void **state)
{
    (void)state;
    archsim_arena_clear(&arena);
    return 0;
}

static const archsim_xml *parsed(const char *text, size_t size)
{
    const archsim_xml *root;
    archsim_error err;
    assert_ok(archsim_xml_parse("f.xml", text, size ? size : strlen(text), &arena, &root, &err),
              &err);
    return root;
}

static const char *fault_in(const char *text)
{
    const archsim_xml *root;
    archsim_error err;
    assert_int_not_equal(archsim_xml_parse("f.xml", text, strlen(text), &arena, &root, &err),
                         ARCHSIM_OK);
    assert_null(root);
    return text_of("%s", err.message);
}

static void a_tree_has_attributes_text_and_lines(void **state)
{
    (void)state;
    const archsim_xml *root = parsed("<a xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' "
                                     "xsi:noNamespaceSchemaLocation='a.xsd'>\r\n"
                                     " one <!-- no --><b\r\n x='1 &lt; 2 &amp;&amp; &amp;#38;'\r\n "
                                     "y=''> two &amp; </b><![CDATA[<three>]]>\r\n"
                                     "<c/></a>",
                                     0);
    assert_int_equal(root->attribute_count, 0);
    assert_string_equal(root->text, "one <three>");
    const archsim_xml *b = root->children;
    assert_int_equal(b->location.line, 2);
    assert_string_equal(b->text, "two &");
    assert_string_equal(archsim_xml_get(b, "x"), "1 < 2 && &#38;");
    assert_string_equal(archsim_xml_get(b, "y"), "");
    assert_null(archsim_xml_get(b, "z"));
    assert_true(archsim_xml_is(b->next, "c"));
    assert_int_equal(b->next->location.line, 5);
    assert_int_equal(parsed("<a>\r\r\n\r<b/></a>\r", 0)->children->location.line, 4);
}

static void lines_are_exact_in_a_long_file(void **state)
{
    (void)state;
    const char *path = scratch_path("long.xml");
    FILE *file = fopen(path, "w");
    assert_that(file);
    fputs("<a>\n", file);
    for (int i = 0; i < 35000; i++)
        fputs("<b\nc='d'/>\n", file);
    fputs("</a>", file);
    fclose(file);
    const archsim_xml *root;
    archsim_error err;
    assert_ok(archsim_xml_read(path, &arena, &root, &err), &err);
    int line = 2;
    for (const archsim_xml *child = root->children; child; child = child->next, line += 2)
        assert_int_equal(child->location.line, line);
    assert_int_equal(line, 70002);
}

static void blanks_may_come_before_the_declaration(void **state)
{
    (void)state;
    assert_int_equal(parsed("\n  <?xml version='1.0'?>\n<a/>", 0)->location.line, 3);
}

static void attributes_have_a_limit(void **state)
{
    (void)state;
    static char text[20 * 20000];
    for (int count = 2000; count <= 20000; count *= 10) {
        char *end = text;
        for (int i = 0; i < count; i++)
            end += snprintf(end, 20, " x%d=''", i);
        assert_contains(fault_in(text_of("<a%s/>", text)), "more than 1000 attributes");
    }
}

static void encodings_are_read(void **state)
{
    (void)state;
    static const char utf16[] = "\xff\xfe<\0a\0>\0\xb5\0<\0/\0a\0>";
    assert_string_equal(parsed(utf16, sizeof utf16)->text, "\u00b5");
    assert_string_equal(parsed("\xef\xbb\xbf<a>\u00b5</a>", 0)->text, "\u00b5");
    assert_string_equal(parsed("<?xml version='1.0' encoding='ISO-8859-1'?><a>\xb5</a>", 0)->text,
                        "\u00b5");
}

static void no_dtd_or_entity_is_loaded(void **state)
{
    (void)state;
    const char *dtd = scratch_file("a.dtd", "<!ATTLIST a x CDATA 'loaded'><!ENTITY e 'loaded'>");
    assert_null(archsim_xml_get(parsed(text_of("<!DOCTYPE a SYSTEM '%s'><a/>", dtd), 0), "x"));
    assert_contains(fault_in(text_of("<!DOCTYPE a SYSTEM '%s'><a>&e;</a>", dtd)), "not defined");
    assert_contains(fault_in(text_of("<!DOCTYPE a [<!ENTITY e SYSTEM '%s'>]><a>&e;</a>", dtd)),
                    "entities are not read");
    assert_contains(fault_in("<!DOCTYPE a [<!ENTITY e 'ee'><!ENTITY f '&e;&e;'>]><a x='&f;'/>"),
                    "declares the entity 'e'");
}

static void faults_name_their_line_and_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<a>\n<b>\n</a>", "f.xml:3: bad XML: Opening and ending tag mismatch: b line 2"},
        {"<a>\n<b x='1 < 2'/></a>", "write lt or le"},
        {"<a x='p && q'/>", "a plain & is written &amp;"},
        {"<a x=\u201c1\u201d/>", "straight quotes"},
        {"<a>\xb5s and more</a>", "save the file as UTF-8"},
        {"\n\r\n <?xml version='1.0'?>\n<a x=1/>", "f.xml:4: bad XML"},
        {"<a><!-- with --threads --></a>", "XML allows no -- in a comment"},
        {"<!DOCTYPE a [<!ATTLIST a x CDATA 'y'>]><a/>",
         "the DOCTYPE gives this element attributes"},
        {"<!-- c --><?xml version='1.0'?><a/>", "remove what stands before <?xml"},
        {"<a><b/>", "f.xml:1: bad XML"},
        {"<a/><a/>", "Extra content"},
        {"", "f.xml"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(fault_in(cases[i][0]), cases[i][1]);
    const char *deep = "";
    for (int i = 0; i < 201; i++)
        deep = text_of("<a>%s</a>", deep);
    assert_contains(fault_in(deep), "nest more than 200 deep");

    const archsim_xml *root;
    archsim_error err;
    assert_int_equal(archsim_xml_read(scratch_path("absent"), &arena, &root, &err), ARCHSIM_ERR_IO);
    assert_int_equal(archsim_xml_read(scratch_path(""), &arena, &root, &err), ARCHSIM_ERR_IO);
}

static void checks_suggest_the_nearest_name(void **state)
{
    (void)state;
    const archsim_xml *root = parsed("<link bandwith='1' duplex='haf'>\n<sped/></link>", 0);
    archsim_error err;
    assert_int_equal(archsim_xml_check(root, "duplex bandwidth", "speed", &err), ARCHSIM_ERR_INPUT);
    assert_string_equal(err.message,
                        "f.xml:1: <link> has no attribute 'bandwith'; did you mean 'bandwidth'?");
    assert_int_equal(archsim_xml_check(root, "duplex bandwith", "hop rate", &err),
                     ARCHSIM_ERR_INPUT);
    assert_string_equal(err.message,
                        "f.xml:2: <link> cannot hold <sped>; the choices are hop, rate");
    assert_ok(archsim_xml_check(root, "duplex bandwith", "sped", &err), &err);

    int choice = 9;
    assert_ok(archsim_xml_choice(root, "absent", "a b", &choice, &err), &err);
    assert_int_equal(choice, 9);
    assert_ok(archsim_xml_choice(root, "duplex", "ha haff haf", &choice, &err), &err);
    assert_int_equal(choice, 2);
    assert_int_equal(archsim_xml_choice(root, "duplex", "full half", &choice, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "did you mean 'half'?");
    const char *value;
    assert_int_equal(archsim_xml_require(root, "to", &value, &err), ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "<link> needs the attribute 'to'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_tree_has_attributes_text_and_lines, tear_down),
        cmocka_unit_test_teardown(lines_are_exact_in_a_long_file, tear_down),
        cmocka_unit_test_teardown(attributes_have_a_limit, tear_down),
        cmocka_unit_test_teardown(blanks_may_come_before_the_declaration, tear_down),
        cmocka_unit_test_teardown(encodings_are_read, tear_down),
        cmocka_unit_test_teardown(no_dtd_or_entity_is_loaded, tear_down),
        cmocka_unit_test_teardown(faults_name_their_line_and_remedy, tear_down),
        cmocka_unit_test_teardown(checks_suggest_the_nearest_name, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
