#include "html/prose.h"

#include "html/sax.h"
#include "html/scan.h"

struct prose_writer {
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

static void end_prose(struct prose_writer *writer)
{
    writer->prose.text = buffer_str(&writer->text);
    writer->prose.styles = writer->styles.data;
    if (writer->text.size)
        writer->sink(writer->context, &writer->prose);
    writer->text.size = writer->styles.size = 0;
    writer->stress_depth = 0;
}

static void add(struct prose_writer *writer, struct str text, unsigned style)
{
    if (!text.size)
        return;
    if (!writer->text.size)
        writer->prose =
            (struct prose){.line = writer->line, .in_main = writer->nesting.main_depth > 0};
    style |= (writer->code_depth ? PROSE_CODE : 0) | (writer->in_link ? PROSE_LINK : 0) |
             (writer->stress_depth ? PROSE_STRESS : 0);
    buffer_add(&writer->text, text);
    memset(buffer_reserve(&writer->styles, text.size), (int)style, text.size);
    writer->styles.size += text.size;
    writer->line += scan_count_lines(text.data, str_end(text), true);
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
    struct prose_writer *writer = context;
    if (writer->code_depth)
        add(writer, text, 0);
    while (!writer->code_depth && text.size)
        add(writer, prose_take_plain(&text), 0);
}

static bool has_class(const struct token *token, struct str name)
{
    return str_has_word(attributes_get(&token->attributes, ATTRIBUTE_CLASS), name);
}

static void pass_code(struct prose_writer *writer, const struct token *token)
{
    if (token->key != writer->code_key)
        return;
    bool ends = token->is_end && writer->code_depth == 1;
    if (ends && writer->code_is_inline)
        add(writer, STR("`"), PROSE_MARK);
    else if (ends)
        end_prose(writer);
    writer->code_depth = token->is_end ? writer->code_depth - 1 : writer->code_depth + 1;
}

static bool starts_code(struct prose_writer *writer, const struct token *token)
{
    bool is_inline = str_in_list(token->name, "code tt kbd samp") ||
                     (str_is(token->name, "span") && has_class(token, STR("math")));
    if (!is_inline && !str_in_list(token->name, "pre svg math template") &&
        !(token->element->traits & ELEMENT_IS_RAW) &&
        !(token->element->id == ELEMENT_DIV && has_class(token, STR("math"))))
        return false;
    if (!is_inline)
        end_prose(writer);
    writer->code_key = token->key;
    writer->code_depth = !token->self_closing;
    writer->code_is_inline = is_inline;
    add(writer, is_inline ? STR("`") : STR(""), PROSE_MARK);
    return true;
}

static void pass_tag(struct prose_writer *writer, const struct token *token)
{
    if (token->element->id == ELEMENT_A) {
        if (has_class(token, STR("headerlink")))
            end_prose(writer);
        writer->in_link = !token->is_end && attributes_has(&token->attributes, ATTRIBUTE_HREF) &&
                          !has_class(token, STR("toc-backref"));
    } else if (str_is(token->name, "cite")) {
        add(writer, STR("`"), PROSE_MARK);
    } else if (str_in_list(token->name, "em strong")) {
        add(writer, str_is(token->name, "em") ? STR("*") : STR("**"), PROSE_MARK);
        writer->stress_depth += !token->is_end;
        writer->stress_depth -= token->is_end && writer->stress_depth;
    } else if (has_class(token, STR("problematic"))) {
        writer->in_link = false; /* the link around it is only to an error message */
    } else if (!str_in_list(token->name, "span abbr b i img mark s small sub sup u wbr")) {
        end_prose(writer);
    }
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct prose_writer *writer = context;
    if (!token->is_end)
        writer->line = writer->first_line + sax_end_line(sax) - 1;
    if (writer->code_depth)
        pass_code(writer, token);
    else if (token->is_end || !starts_code(writer, token))
        pass_tag(writer, token);
    if (!token->is_end)
        nesting_open(&writer->nesting, token);
    else if (!(token->element->traits & ELEMENT_IS_VOID))
        nesting_close(&writer->nesting, token);
    sax_limit_depth(sax);
}

bool prose_read(const struct names *names, const struct html_excerpt *excerpt, prose_sink *sink,
                void *context)
{
    struct prose_writer writer = {.sink = sink,
                                  .context = context,
                                  .nesting = excerpt->before,
                                  .first_line = excerpt->line,
                                  .line = excerpt->line};
    bool parsed = !sax_has_huge_tag(names, excerpt->html) &&
                  sax_parse(names, excerpt->html, on_element, on_text, &writer);
    end_prose(&writer);
    buffer_free(&writer.text);
    buffer_free(&writer.styles);
    return parsed;
}
