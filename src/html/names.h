/* The elements and attributes that can matter to a link check. */
#ifndef HTML_NAMES_H
#define HTML_NAMES_H

#include "base/str.h"

enum attribute {
    ATTRIBUTE_ID,
    ATTRIBUTE_CLASS,
    ATTRIBUTE_HREF,
    ATTRIBUTE_XLINK_HREF,
    ATTRIBUTE_SRC,
    ATTRIBUTE_SRCSET,
    ATTRIBUTE_POSTER,
    ATTRIBUTE_DATA,
    ATTRIBUTE_ACTION,
    ATTRIBUTE_NAME,
    ATTRIBUTE_REL,
    ATTRIBUTE_ROLE,
    ATTRIBUTE_CONTENT,
    ATTRIBUTE_HTTP_EQUIV,
    ATTRIBUTE_CHARSET,
    ATTRIBUTE_STYLE,
    ATTRIBUTE_PROPERTY,
    ATTRIBUTE_METHOD,
    ATTRIBUTE_COUNT, /* also: any other attribute */
};

extern const struct str attribute_names[ATTRIBUTE_COUNT];

#define ATTRIBUTE_BIT(name) (1U << ATTRIBUTE_##name)

/* The attributes of one tag. A value is set only where its bit is. */
struct attributes {
    unsigned present;
    struct str values[ATTRIBUTE_COUNT];
};

/* Elements that the code must tell apart. Traits describe the rest. */
enum element_id {
    ELEMENT_OTHER,
    ELEMENT_A,
    ELEMENT_BASE,
    ELEMENT_DIV,
    ELEMENT_FORM,
    ELEMENT_IMG,
    ELEMENT_LINK,
    ELEMENT_MAIN,
    ELEMENT_META,
    ELEMENT_PLAINTEXT,
    ELEMENT_SCRIPT,
    ELEMENT_STYLE,
    ELEMENT_TEMPLATE,
};

enum element_trait {
    ELEMENT_IS_VOID = 1 << 0,
    ELEMENT_IS_RAW = 1 << 1,     /* its content is text, not tags */
    ELEMENT_IS_GRAPHIC = 1 << 2, /* starts SVG or MathML */
    ELEMENT_ENDS_GRAPHIC = 1 << 3,
    ELEMENT_HOLDS_HTML = 1 << 4, /* within SVG or MathML */
    ELEMENT_IS_SECTION = 1 << 5,
    ELEMENT_IS_WIDGET = 1 << 6,
    ELEMENT_EMBEDS = 1 << 7,
};

struct element {
    const char *name; /* NULL for an element that is not listed */
    enum element_id id;
    unsigned traits;
    unsigned attributes; /* those that make it matter, besides id */
};

enum {
    NAMES_SLOTS = 256
};

/* An index of the elements. Once made it is only read. */
struct names {
    uint64_t keys[NAMES_SLOTS];
    const struct element *elements[NAMES_SLOTS];
};

void names_init(struct names *names);

/* The first eight bytes of a name, in lower case, as one number: the first is its lowest. */
static inline uint64_t names_key(struct str name)
{
    uint64_t key = 0;
    for (size_t i = 0; i < name.size && i < 8; i++)
        key |= (uint64_t)(unsigned char)ascii_lower(name.data[i]) << 8 * i;
    return key;
}

const struct element *names_find_element(const struct names *names, struct str name, uint64_t key)
    __attribute__((returns_nonnull));

/* Notes an attribute if it is listed. */
void attributes_add(struct attributes *attributes, struct str name, struct str value);

static inline bool attributes_has(const struct attributes *attributes, enum attribute attribute)
{
    return attributes->present >> attribute & 1;
}

/* Of two attributes with one name, the first counts. */
static inline void attributes_set(struct attributes *attributes, enum attribute attribute,
                                  struct str value)
{
    if (attributes_has(attributes, attribute))
        return;
    attributes->values[attribute] = value;
    attributes->present |= 1U << attribute;
}

/* The value, which is empty if the attribute is absent. */
static inline struct str attributes_get(const struct attributes *attributes,
                                        enum attribute attribute)
{
    return attributes_has(attributes, attribute) ? attributes->values[attribute] : STR("");
}

#endif
