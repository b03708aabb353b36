/* The one door to libxml2: it parses HTML and reports elements, and builds no tree. */
#ifndef HTML_SAX_H
#define HTML_SAX_H

#include "html/lexer.h"

struct sax;

/* A token's name and attributes come from libxml2, and last only for the call. */
struct sax_handler {
    void (*element)(void *context, const struct token *token, const struct sax *sax);
    void (*text)(void *context, struct str text); /* may be NULL */
    bool wants_end_tags;
};

/* Call once, before any thread starts. */
void sax_init(void);

/* Parses valid UTF-8 without NUL. False if libxml2 gave up. */
bool sax_parse(const struct names *names, struct str html, const struct sax_handler *handler,
               void *context);

/* During a call for a start tag: the line on which it starts. */
uint32_t sax_line(const struct sax *sax, const struct token *token);

#endif
