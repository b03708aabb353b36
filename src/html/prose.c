#include "html/prose.h"

#include "html/charref.h"
#include "html/sax.h"
#include "html/scan.h"

struct reading {
    prose_sink *sink;
    void *context;
    struct nesting nesting;
    uint32_t first_line, line;
    struct prose prose;
    struct buffer text, styles;

    /* The outermost element whose text is code, and how many of that name are open. */
    uint64_t code_key;
    unsigned code_depth;
    bool code_is_inline;
    bool in_link;
    unsigned stress_depth;
};

static void end_prose(struct reading *reading)
{
    reading->prose.text = buffer_str(&reading->text);
    reading->prose.styles = reading->styles.data;
    if (reading->text.size)
        reading->sink(reading->context, &reading->prose);
    reading->text.size = reading->styles.size = 0;
    reading->stress_depth = 0;
}

static void add(struct reading *reading, struct str text, unsigned style)
{
    if (!text.size)
        return;
    if (!reading->text.size)
        reading->prose =
            (struct prose){.line = reading->line, .in_main = reading->nesting.main_depth > 0};
    style |= (reading->code_depth ? PROSE_CODE : 0) | (reading->in_link ? PROSE_LINK : 0) |
             (reading->stress_depth ? PROSE_STRESS : 0);
    buffer_add(&reading->text, text);
    memset(buffer_reserve(&reading->styles, text.size), (int)style, text.size);
    reading->styles.size += text.size;
    reading->line += scan_count_lines(text.data, str_end(text), true);
}

struct str prose_take_plain(struct str *text)
{
    /* All of these signs start with the same two bytes. */
    static const char *const plain[][2] = {{"\u2018", "'"},  {"\u2019", "'"},  {"\u201C", "\""},
                                           {"\u201D", "\""}, {"\u2013", "--"}, {"\u2014", "---"},
                                           {"\u2026", "..."}};
    size_t size = str_find(*text, "\xE2\x80");
    struct str piece = str_head(*text, size ? size : 3);
    *text = str_skip(*text, piece.size);
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (str_is(piece, plain[i][0]))
            return str_from(plain[i][1]);
    return piece;
}

static void on_text(void *context, struct str text)
{
    struct reading *reading = context;
    if (reading->code_depth)
        add(reading, text, 0);
    while (!reading->code_depth && text.size)
        add(reading, prose_take_plain(&text), 0);
}

static bool has_class(const struct token *token, struct str name)
{
    return str_has_word(attributes_get(&token->attributes, ATTRIBUTE_CLASS), name);
}

static void pass_code(struct reading *reading, const struct token *token)
{
    if (token->key != reading->code_key)
        return;
    bool ends = token->is_end && reading->code_depth == 1;
    if (ends && reading->code_is_inline)
        add(reading, STR("`"), PROSE_MARK);
    else if (ends)
        end_prose(reading);
    reading->code_depth = token->is_end ? reading->code_depth - 1 : reading->code_depth + 1;
}

static bool starts_code(struct reading *reading, const struct token *token)
{
    bool is_inline = str_in_list(token->name, "code tt kbd samp") ||
                     (str_is(token->name, "span") && has_class(token, STR("math")));
    if (!is_inline && !str_in_list(token->name, "pre svg math template") &&
        !(token->element->traits & ELEMENT_IS_RAW) &&
        !(token->element->id == ELEMENT_DIV && has_class(token, STR("math"))))
        return false;
    if (!is_inline)
        end_prose(reading);
    reading->code_key = token->key;
    reading->code_depth = !token->self_closing;
    reading->code_is_inline = is_inline;
    add(reading, is_inline ? STR("`") : STR(""), PROSE_MARK);
    return true;
}

static void pass_tag(struct reading *reading, const struct token *token)
{
    if (token->element->id == ELEMENT_A) {
        if (has_class(token, STR("headerlink")))
            end_prose(reading);
        reading->in_link = !token->is_end && attributes_has(&token->attributes, ATTRIBUTE_HREF) &&
                           !has_class(token, STR("toc-backref"));
    } else if (str_is(token->name, "cite")) {
        add(reading, STR("`"), PROSE_MARK);
    } else if (str_in_list(token->name, "em strong")) {
        add(reading, str_is(token->name, "em") ? STR("*") : STR("**"), PROSE_MARK);
        reading->stress_depth += !token->is_end;
        reading->stress_depth -= token->is_end && reading->stress_depth;
    } else if (has_class(token, STR("problematic"))) {
        reading->in_link = false; /* the link around it is only to an error message */
    } else if (!str_in_list(token->name, "span abbr b i img mark s small sub sup u wbr")) {
        end_prose(reading);
    }
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct reading *reading = context;
    if (!token->is_end)
        reading->line = reading->first_line + sax_end_line(sax) - 1;
    if (reading->code_depth)
        pass_code(reading, token);
    else if (token->is_end || !starts_code(reading, token))
        pass_tag(reading, token);
    if (!token->is_end)
        nesting_open(&reading->nesting, token);
    else if (!(token->element->traits & ELEMENT_IS_VOID))
        nesting_close(&reading->nesting, token);
}

bool prose_read(const struct names *names, const struct html_excerpt *excerpt, prose_sink *sink,
                void *context)
{
    static const struct sax_handler handler = {on_element, on_text, true};
    struct reading reading = {.sink = sink,
                              .context = context,
                              .nesting = excerpt->before,
                              .first_line = excerpt->line,
                              .line = excerpt->line};
    struct buffer html = {0};
    charref_sanitize_page(&html, excerpt->html);
    bool parsed = sax_parse(names, buffer_str(&html), &handler, &reading);
    end_prose(&reading);
    buffer_free(&html);
    buffer_free(&reading.text);
    buffer_free(&reading.styles);
    return parsed;
}
