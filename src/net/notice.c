/* Recognises a page that is only a notice in place of the real one. */
#include "net/resource.h"

#include <libxml/HTMLparser.h>

enum {
    MOST_BYTES_READ = 256 * 1024,
    LONGEST_TITLE = 200,
    /* An article about errors may have the same title as an error page, but has more to say. */
    MOST_PROSE = 1500,
    MOST_WORDS_IN_SITE_NAME = 7,
    MOST_PARTS_IN_SITE_NAME = 2,
};

/* What a page shows, as far as it matters here. */
struct look {
    struct str title; /* a view of the tree */
    size_t prose;     /* bytes in paragraphs */
    bool has_password_field;
};

static struct str text_of(const xmlChar *text)
{
    return str_from((const char *)text);
}

/* libxml2 has limited how deep elements nest. */
static void look_at(struct look *look, xmlNode *node, bool in_paragraph)
{
    for (; node; node = node->next) {
        if (node->type == XML_TEXT_NODE && in_paragraph)
            look->prose += str_trim(text_of(node->content)).size;
        if (node->type != XML_ELEMENT_NODE)
            continue;
        const xmlAttr *type = xmlHasProp(node, BAD_CAST "type");
        look->has_password_field |=
            type && type->children && str_is_nocase(text_of(type->children->content), "password");
        if (!look->title.data && str_is(text_of(node->name), "title"))
            look->title = node->children ? text_of(node->children->content) : STR("");
        look_at(look, node->children, in_paragraph || str_is(text_of(node->name), "p"));
    }
}

/* Removes and returns the next part of a title such as "404 - Not found | Our site". */
static struct str take_part(struct str *title)
{
    static const char *const separators[] = {" - ", " / ", "|", ":", "—", "–", "·", "•", "»"};
    struct str part = *title, rest = STR("");
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        size_t at = str_find(part, separators[i]);
        if (at < part.size) {
            part.size = at;
            rest = str_skip(*title, at + strlen(separators[i]));
        }
    }
    *title = rest;
    return part;
}

/* The size of the space or punctuation that a text starts with, or 0. */
static size_t gap_size(struct str text)
{
    if (str_starts(text, "’"))
        return strlen("’");
    return text.size && (unsigned char)text.data[0] < 0x80 && !ascii_is_alnum(text.data[0]);
}

static struct str take_word(struct str *text)
{
    while (gap_size(*text))
        *text = str_skip(*text, gap_size(*text));
    size_t size = 0;
    while (size < text->size && !gap_size(str_skip(*text, size)))
        size++;
    struct str word = str_head(*text, size);
    *text = str_skip(*text, size);
    return word;
}

/* The words of one part of a title, counted by what they suggest. */
struct wording {
    unsigned all, of_errors, of_articles;
    bool is_message; /* they say that something was not found */
};

static struct wording read_wording(struct str part)
{
    struct wording wording = {0};
    unsigned denials = 0, of_finding = 0, of_existence = 0, numbers = 0, fillers = 0;
    for (struct str word; (word = take_word(&part)).size; wording.all++) {
        denials += str_in_list(word, "not cannot t no"); /* the t of "doesn't" */
        of_finding += str_in_list(word, "found find");
        of_existence += str_in_list(word, "exist exists");
        numbers += str_is(word, "404");
        fillers +=
            str_in_list(word, "error page file document content resource url the this that "
                              "requested we you re are looking for is was be can could couldn "
                              "does doesn longer oops sorry");
        wording.of_articles += str_in_list(word, "how what why fix fixes fixing causes explained "
                                                 "means meaning handling errors status issue");
    }
    wording.of_errors = denials + of_finding + of_existence + numbers + fillers;
    /* A bare "not exists" is a keyword of SQL. */
    wording.is_message = numbers || (denials && (of_finding || (of_existence && wording.all > 2)));
    return wording;
}

/* The title must be the bare message, with at most the site's name beside it. A name in several
 * parts has no number; one that has is an item's, as in "Not found | Bug 12 | Tracker". */
static bool says_not_found(struct str title)
{
    bool says_so = false, has_digits = false;
    unsigned other_parts = 0;
    /* Google's ends in "!!1". */
    title = str_trim(title);
    str_take_suffix(&title, "!1");
    while (title.size) {
        struct str text = take_part(&title);
        struct wording part = read_wording(text);
        if (part.of_errors == part.all) {
            says_so |= part.is_message;
            continue;
        }
        has_digits |= str_find_any(text, "0123456789") < text.size;
        if (++other_parts > (has_digits ? 1 : MOST_PARTS_IN_SITE_NAME) || part.of_articles ||
            part.all > MOST_WORDS_IN_SITE_NAME)
            return false;
    }
    return says_so;
}

static bool mentions(struct str text, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (str_find_nocase(text, *phrases) < text.size)
            return true;
    return false;
}

enum notice notice_in_page(struct str html)
{
    static const char *const of_errors[] = {"404", "found", "find", "exist", NULL};
    static const char *const of_signing_in[] = {"sign in", "sign-in", "sign on", "sign-on",
                                                "log in",  "login",   "log on",  NULL};
    /* Nearly every page is ruled out by its title's bytes, without being parsed. */
    html = str_head(html, MOST_BYTES_READ);
    struct str start = str_head(str_skip(html, str_find_nocase(html, "<title")), LONGEST_TITLE);
    start.size = str_find_nocase(start, "</title");
    if (!mentions(start, of_errors) && !mentions(start, of_signing_in))
        return NOTICE_NONE;
    htmlDocPtr tree = htmlReadMemory(html.data, (int)html.size, NULL, "UTF-8",
                                     HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                                         HTML_PARSE_IGNORE_ENC);
    struct look look = {0};
    look_at(&look, tree ? tree->children : NULL, false);
    struct str title = str_head(look.title, LONGEST_TITLE);
    enum notice notice = NOTICE_NONE;
    if (look.prose <= MOST_PROSE && says_not_found(title))
        notice = NOTICE_NOT_FOUND;
    else if (look.has_password_field && mentions(title, of_signing_in))
        notice = NOTICE_SIGN_IN;
    xmlFreeDoc(tree);
    return notice;
}
