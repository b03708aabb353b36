#include "html/names.h"

#include "base/arena.h"

#define HREFS (ATTRIBUTE_BIT(HREF) | ATTRIBUTE_BIT(XLINK_HREF))
#define SOURCES (ATTRIBUTE_BIT(SRC) | ATTRIBUTE_BIT(SRCSET))

static const struct element elements[] = {
    {"a", ELEMENT_A, 0, HREFS | ATTRIBUTE_BIT(NAME)},
    {"area", ELEMENT_OTHER, ELEMENT_IS_VOID, ATTRIBUTE_BIT(HREF)},
    {"audio", ELEMENT_OTHER, 0, ATTRIBUTE_BIT(SRC)},
    {"base", ELEMENT_BASE, ELEMENT_IS_VOID, ATTRIBUTE_BIT(HREF)},
    {"embed", ELEMENT_OTHER, ELEMENT_IS_VOID | ELEMENT_ENDS_GRAPHIC | ELEMENT_EMBEDS,
     ATTRIBUTE_BIT(SRC)},
    {"form", ELEMENT_FORM, ELEMENT_IS_WIDGET, ATTRIBUTE_BIT(ACTION)},
    {"iframe", ELEMENT_OTHER, ELEMENT_IS_RAW | ELEMENT_EMBEDS, ATTRIBUTE_BIT(SRC)},
    /* Outside SVG, a browser reads <image> as <img>. */
    {"image", ELEMENT_OTHER, 0, HREFS | SOURCES},
    {"img", ELEMENT_IMG, ELEMENT_IS_VOID | ELEMENT_ENDS_GRAPHIC, SOURCES},
    {"link", ELEMENT_LINK, ELEMENT_IS_VOID | ELEMENT_IS_WIDGET, ATTRIBUTE_BIT(HREF)},
    {"meta", ELEMENT_META, ELEMENT_IS_VOID | ELEMENT_ENDS_GRAPHIC | ELEMENT_IS_WIDGET,
     ATTRIBUTE_BIT(HTTP_EQUIV) | ATTRIBUTE_BIT(NAME) | ATTRIBUTE_BIT(PROPERTY)},
    {"object", ELEMENT_OTHER, ELEMENT_EMBEDS, ATTRIBUTE_BIT(DATA)},
    {"script", ELEMENT_SCRIPT, ELEMENT_IS_RAW | ELEMENT_IS_WIDGET, ATTRIBUTE_BIT(SRC)},
    {"source", ELEMENT_OTHER, ELEMENT_IS_VOID, SOURCES},
    {"track", ELEMENT_OTHER, ELEMENT_IS_VOID, ATTRIBUTE_BIT(SRC)},
    {"use", ELEMENT_OTHER, 0, HREFS},
    {"video", ELEMENT_OTHER, 0, ATTRIBUTE_BIT(SRC) | ATTRIBUTE_BIT(POSTER)},

    {"body", ELEMENT_OTHER, ELEMENT_ENDS_GRAPHIC | ELEMENT_IS_WIDGET, 0},
    {"head", ELEMENT_OTHER, ELEMENT_ENDS_GRAPHIC, 0},
    {"html", ELEMENT_OTHER, ELEMENT_IS_WIDGET, 0},
    {"main", ELEMENT_MAIN, ELEMENT_IS_WIDGET, 0},
    {"template", ELEMENT_TEMPLATE, ELEMENT_IS_WIDGET, 0},

    {"noembed", ELEMENT_OTHER, ELEMENT_IS_RAW, 0},
    {"noframes", ELEMENT_OTHER, ELEMENT_IS_RAW, 0},
    {"plaintext", ELEMENT_PLAINTEXT, ELEMENT_IS_RAW, 0},
    {"style", ELEMENT_STYLE, ELEMENT_IS_RAW | ELEMENT_IS_WIDGET, 0},
    {"textarea", ELEMENT_OTHER, ELEMENT_IS_RAW | ELEMENT_IS_WIDGET, 0},
    {"title", ELEMENT_OTHER, ELEMENT_IS_RAW | ELEMENT_HOLDS_HTML, 0},
    {"xmp", ELEMENT_OTHER, ELEMENT_IS_RAW, 0},

    {"math", ELEMENT_OTHER, ELEMENT_IS_GRAPHIC, 0},
    {"svg", ELEMENT_OTHER, ELEMENT_IS_GRAPHIC | ELEMENT_IS_WIDGET, 0},

    {"br", ELEMENT_OTHER, ELEMENT_IS_VOID | ELEMENT_ENDS_GRAPHIC, 0},
    {"div", ELEMENT_DIV, ELEMENT_ENDS_GRAPHIC, 0},
    {"hr", ELEMENT_OTHER, ELEMENT_IS_VOID | ELEMENT_ENDS_GRAPHIC, 0},
    {"input", ELEMENT_OTHER, ELEMENT_IS_VOID | ELEMENT_IS_WIDGET, 0},
    {"section", ELEMENT_OTHER, ELEMENT_IS_SECTION, 0},

    /* A row may stand for several elements. */
    {"desc foreignobject mi mn mo ms mtext", ELEMENT_OTHER, ELEMENT_HOLDS_HTML, 0},
    {"dt h1 h2 h3 h4 h5 h6", ELEMENT_OTHER, ELEMENT_ENDS_GRAPHIC | ELEMENT_IS_SECTION, 0},
    {"button canvas dialog label nav select", ELEMENT_OTHER, ELEMENT_IS_WIDGET, 0},
    {"span b big blockquote center code dd dl em i li listing menu nobr ol p pre ruby s small "
     "strike strong sub sup table tt u ul var",
     ELEMENT_OTHER, ELEMENT_ENDS_GRAPHIC, 0},
};

static const struct element unlisted = {NULL, ELEMENT_OTHER, 0, 0};

#define NAME(text)                                                                                 \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

const struct str attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_ID] = NAME("id"),
    [ATTRIBUTE_CLASS] = NAME("class"),
    [ATTRIBUTE_HREF] = NAME("href"),
    [ATTRIBUTE_XLINK_HREF] = NAME("xlink:href"),
    [ATTRIBUTE_SRC] = NAME("src"),
    [ATTRIBUTE_SRCSET] = NAME("srcset"),
    [ATTRIBUTE_POSTER] = NAME("poster"),
    [ATTRIBUTE_DATA] = NAME("data"),
    [ATTRIBUTE_ACTION] = NAME("action"),
    [ATTRIBUTE_NAME] = NAME("name"),
    [ATTRIBUTE_REL] = NAME("rel"),
    [ATTRIBUTE_ROLE] = NAME("role"),
    [ATTRIBUTE_CONTENT] = NAME("content"),
    [ATTRIBUTE_HTTP_EQUIV] = NAME("http-equiv"),
    [ATTRIBUTE_CHARSET] = NAME("charset"),
    [ATTRIBUTE_STYLE] = NAME("style"),
    [ATTRIBUTE_PROPERTY] = NAME("property"),
    [ATTRIBUTE_METHOD] = NAME("method"),
};

static size_t find_slot(const struct names *names, uint64_t key)
{
    size_t slot = (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 56);
    while (names->elements[slot] && names->keys[slot] != key)
        slot = (slot + 1) % NAMES_SLOTS;
    return slot;
}

void names_init(struct names *names)
{
    *names = (struct names){0};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        for (struct str rest = str_from(elements[i].name); rest.size;) {
            uint64_t key = names_key(str_take_word(&rest));
            size_t slot = find_slot(names, key);
            names->keys[slot] = key;
            names->elements[slot] = &elements[i];
        }
    }
}

const struct element *names_find_element(const struct names *names, struct str name, uint64_t key)
{
    const struct element *element = names->elements[find_slot(names, key)];
    if (!element || (name.size >= 8 && !str_in_list(name, element->name)))
        return &unlisted;
    return element;
}

static enum attribute find_attribute(struct str name)
{
    /* The most frequent. */
    if (str_is(name, "href"))
        return ATTRIBUTE_HREF;
    if (str_is(name, "style"))
        return ATTRIBUTE_STYLE;
    if (str_is(name, "title"))
        return ATTRIBUTE_COUNT;
    enum attribute attribute = 0;
    for (char first = ascii_lower(name.data[0]); attribute < ATTRIBUTE_COUNT; attribute++) {
        struct str known = attribute_names[attribute];
        if (known.size == name.size && known.data[0] == first && str_equal_nocase(known, name))
            break;
    }
    return attribute;
}

void attributes_add(struct attributes *attributes, struct str name, struct str value)
{
    enum attribute attribute = find_attribute(name);
    if (attribute != ATTRIBUTE_COUNT)
        attributes_set(attributes, attribute, value);
}
