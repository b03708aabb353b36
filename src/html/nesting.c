#include "html/nesting.h"

bool nesting_equal(const struct nesting *a, const struct nesting *b)
{
    return a->main_key == b->main_key && a->main_depth == b->main_depth &&
           a->templates == b->templates && a->graphics == b->graphics && a->islands == b->islands &&
           a->is_xml == b->is_xml;
}

static bool starts_main(const struct token *token)
{
    return token->element->id == ELEMENT_MAIN ||
           (attributes_has(&token->attributes, ATTRIBUTE_ROLE) &&
            str_has_word(token->attributes.values[ATTRIBUTE_ROLE], STR("main")));
}

bool nesting_open(struct nesting *nesting, const struct token *token)
{
    unsigned traits = token->element->traits;
    if ((traits & ELEMENT_ENDS_GRAPHIC) && nesting_is_foreign(nesting))
        nesting->graphics = nesting->islands;
    bool foreign = nesting_is_foreign(nesting);
    if (token->self_closing && (foreign || nesting->is_xml || (traits & ELEMENT_IS_GRAPHIC)))
        return false;
    if (traits & ELEMENT_IS_VOID)
        return false;

    if (traits & ELEMENT_IS_GRAPHIC)
        nesting->graphics++;
    else if (foreign && (traits & ELEMENT_HOLDS_HTML))
        nesting->islands = nesting->graphics;
    else if (!foreign && token->element->id == ELEMENT_TEMPLATE)
        nesting->templates++;

    if (!nesting->templates &&
        (nesting->main_depth ? token->key == nesting->main_key : starts_main(token))) {
        nesting->main_key = token->key;
        nesting->main_depth++;
    }
    return !foreign && (traits & ELEMENT_IS_RAW);
}

void nesting_close(struct nesting *nesting, const struct token *token)
{
    unsigned traits = token->element->traits;
    if (nesting->graphics && (traits & ELEMENT_IS_GRAPHIC)) {
        if (--nesting->graphics < nesting->islands)
            nesting->islands = nesting->graphics;
    } else if (nesting->islands && (traits & ELEMENT_HOLDS_HTML)) {
        nesting->islands--;
    } else if ((traits & ELEMENT_ENDS_GRAPHIC) && nesting_is_foreign(nesting)) {
        /* The end of an HTML element around it closes a graphic that was left open. */
        nesting->graphics = nesting->islands;
    }

    if (nesting->templates) {
        nesting->templates -= token->element->id == ELEMENT_TEMPLATE;
    } else if (nesting->main_depth && token->key == nesting->main_key) {
        if (--nesting->main_depth == 0)
            nesting->main_key = 0;
    }
}
