/* What is kept of one distinct link that is not good: where it starts and ends, its state, and why.
 * Later stages read these records. They judge only new addresses, such as suggestions. */
#ifndef CHECK_OUTCOME_H
#define CHECK_OUTCOME_H

#include "check/verdict.h"

/* Both parts are decoded. `page` is a path in the tree or a URL, as reports name it. */
struct address {
    struct str page, id;
};

/* Copies the parts so that they stand together, as "page#id". */
struct address address_new(struct arena *arena, struct str page, struct str id);

/* For an address from address_new(): "page#id", or the page alone. */
static inline struct str address_text(struct address address)
{
    return (struct str){address.page.data,
                        address.page.size + (address.id.size ? address.id.size + 1 : 0)};
}

struct suggestion {
    struct address target;
    struct str href; /* what the page should have in place of the link */
    struct str reason;
    /* The link and its new address as whole URLs. Both are empty where one is not known. */
    struct str old_url, new_url;
    struct str role; /* the intersphinx role for that place, such as ":ref:`setup`"; or "" */
    bool certain;
    const struct suggestion *second; /* another that is about as likely, or NULL */
};

struct outcome {
    struct address start;
    struct str href;         /* as written, with any password hidden; may be empty */
    const struct ref *ref;   /* the link itself; NULL if the fault is a file's own */
    const struct node *base; /* the file or folder that `ref` is resolved against */
    const struct fault *fault;
    /* The rest of the verdict. NULL if there is no more to say: the link ends in the files where it
     * starts, or is not broken. */
    const struct verdict *verdict;
    /* The address at which the link comes to the web, after any stubs and rules; or NULL. */
    const char *web_address;

    uint8_t state;       /* enum link_state */
    uint8_t skip;        /* enum skip */
    uint8_t kind;        /* enum kind; the fault's, unless the link's place makes it another */
    uint8_t target_type; /* enum target_type, of the start */
    bool fragment_unchecked;
    bool is_in_page;   /* `ref` stands in a page of the checked tree */
    bool is_from_file; /* or else in a file of --links-from */

    /* Set when the findings are gathered. Workers may each have a record of the same link. */
    bool is_duplicate;
    union {
        struct finding *finding;
        struct outcome *original; /* of a duplicate: the record that stands for all */
    };
    /* Set by suggest/. */
    struct suggestion *suggestion;
    /* What would have been tried next, had its host's share of requests not been used up. */
    struct suggestion *unfetched;
};

void outcome_set_verdict(struct outcome *outcome, struct arena *arena,
                         const struct verdict *verdict);

/* Unpacks a record that has a `ref`: the URL that it is resolved against, and where it starts. */
struct url outcome_resolve(const struct outcome *outcome, const struct site *site,
                           struct arena *arena, struct target *start);
/* The whole verdict on a broken link, given where it starts. */
struct verdict outcome_verdict(const struct outcome *outcome, const struct target *start);

/* Once the findings are gathered: the record that stands for a broken link. */
static inline struct outcome *outcome_original(struct outcome *outcome)
{
    return outcome->is_duplicate ? outcome->original : outcome;
}

/* The target of the finding that a broken link belongs to. */
static inline struct str outcome_target(const struct outcome *outcome)
{
    if (outcome->verdict && outcome->verdict->blamed.size && !kind_is_removal(outcome->kind))
        return outcome->verdict->blamed;
    bool names_id = kind_is_removal(outcome->kind) ? outcome->kind == KIND_REMOVED_ANCHOR
                                                   : outcome->fault->traits & FAULT_OF_FRAGMENT;
    return names_id ? address_text(outcome->start) : outcome->start.page;
}

static inline int outcome_status(const struct outcome *outcome)
{
    return outcome->verdict && !kind_is_removal(outcome->kind) ? outcome->verdict->status : 0;
}

/* A dead URL in a style sheet or in metadata is only a warning, so --since does not take it for an
 * earlier copy of a link in a page. */
static inline bool outcome_is_minor(const struct outcome *outcome)
{
    enum ref_role role = outcome->ref->role;
    return role == ROLE_STYLE_ASSET || role == ROLE_STYLE_IMPORT ||
           (role >= ROLE_PREVIEW_IMAGE && role < ROLE_SECTION);
}

static inline bool outcome_has_certain_fix(const struct outcome *outcome)
{
    return outcome->suggestion && outcome->suggestion->certain;
}

/* The suggestion, or else the address that could not be tried; or NULL. */
static inline const struct suggestion *outcome_advice(const struct outcome *outcome)
{
    return outcome->suggestion ? outcome->suggestion : outcome->unfetched;
}

#endif
