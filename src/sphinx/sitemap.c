#include "sphinx/sitemap.h"

#include "base/buffer.h"
#include "base/interrupt.h"

#include <libxml/parser.h>

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && str_is(str_from((const char *)node->name), name);
}

static void read_entry(const xmlNode *entry, sitemap_sink *sink, void *context)
{
    for (const xmlNode *field = entry->children; field; field = field->next) {
        if (!is_element(field, "loc"))
            continue;
        SCOPED(buffer) text = {0};
        for (const xmlNode *part = field->children; part; part = part->next)
            if (part->type == XML_TEXT_NODE || part->type == XML_CDATA_SECTION_NODE)
                buffer_add_text(&text, (const char *)part->content);
        long line = xmlGetLineNo(field);
        sink(context, str_trim(buffer_str(&text)), line > 0 ? (uint32_t)line : 0,
             is_element(entry, "sitemap"));
    }
}

bool sitemap_read(struct str bytes, sitemap_sink *sink, void *context, uint32_t *line)
{
    xmlParserCtxtPtr parser = memory_checked(xmlNewParserCtxt());
    /* With these options, libxml2 opens nothing else and replaces no entity of the file's own. */
    xmlDocPtr document = xmlCtxtReadMemory(parser, bytes.data, (int)bytes.size, NULL, NULL,
                                           XML_PARSE_NONET | XML_PARSE_NOERROR |
                                               XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES);
    const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    const xmlError *error = xmlCtxtGetLastError(parser);
    *line = error && error->line > 0 ? (uint32_t)error->line : 0;
    for (const xmlNode *entry = root ? root->children : NULL; entry && !interrupt_requested();
         entry = entry->next)
        if (entry->type == XML_ELEMENT_NODE)
            read_entry(entry, sink, context);
    bool is_read = root != NULL;
    xmlFreeDoc(document);
    xmlFreeParserCtxt(parser);
    return is_read;
}
