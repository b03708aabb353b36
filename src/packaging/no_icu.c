/* Takes ICU's place in the wheel.
 *
 * libcurl asks libpsl which domains a cookie may be set for, and conda-forge's libpsl links to ICU,
 * which would more than double the wheel's size. libpsl calls ICU only to convert names outside
 * ASCII, and net/idn.c has converted those before libcurl sees them. For some targets libxml2 links
 * to ICU too, and asks it only about encodings that iconv lacks. So each function that they link to
 * reports that it is not supported, as ICU's interface allows. The headers are ICU's own, which add
 * its version to each name. */
#include <unicode/ucnv.h>
#include <unicode/uidna.h>
#include <unicode/ustring.h>

/* NOLINTBEGIN(misc-unused-parameters): the signatures are ICU's */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Defines a function whose last parameter, which is left out here, receives the error. */
#define UNSUPPORTED(type, name, result, ...)                                                       \
    type name(__VA_ARGS__, UErrorCode *error)                                                      \
    {                                                                                              \
        *error = U_UNSUPPORTED_ERROR;                                                              \
        return result;                                                                             \
    }
#define NOTHING

UNSUPPORTED(UIDNA *, uidna_openUTS46, NULL, uint32_t options)
UNSUPPORTED(int32_t, uidna_nameToASCII, 0, const UIDNA *idna, const UChar *name, int32_t length,
            UChar *dest, int32_t capacity, UIDNAInfo *pInfo)

UNSUPPORTED(UConverter *, ucnv_open, NULL, const char *converterName)
UNSUPPORTED(int32_t, ucnv_toUChars, 0, UConverter *cnv, UChar *dest, int32_t destCapacity,
            const char *src, int32_t srcLength)
UNSUPPORTED(void, ucnv_convertEx, NOTHING, UConverter *targetCnv, UConverter *sourceCnv,
            char **target, const char *targetLimit, const char **source, const char *sourceLimit,
            UChar *pivotStart, UChar **pivotSource, UChar **pivotTarget, const UChar *pivotLimit,
            UBool reset, UBool flush)
UNSUPPORTED(void, ucnv_setToUCallBack, NOTHING, UConverter *converter,
            UConverterToUCallback newAction, const void *newContext,
            UConverterToUCallback *oldAction, const void **oldContext)
UNSUPPORTED(void, ucnv_setFromUCallBack, NOTHING, UConverter *converter,
            UConverterFromUCallback newAction, const void *newContext,
            UConverterFromUCallback *oldAction, const void **oldContext)

UNSUPPORTED(UChar *, u_strFromUTF8, NULL, UChar *dest, int32_t destCapacity, int32_t *pDestLength,
            const char *src, int32_t srcLength)
UNSUPPORTED(char *, u_strToUTF8, NULL, char *dest, int32_t destCapacity, int32_t *pDestLength,
            const UChar *src, int32_t srcLength)
UNSUPPORTED(int32_t, u_strToLower, 0, UChar *dest, int32_t destCapacity, const UChar *src,
            int32_t srcLength, const char *locale)

void uidna_close(UIDNA *idna)
{
}

void ucnv_close(UConverter *converter)
{
}

void UCNV_TO_U_CALLBACK_STOP(const void *context, UConverterToUnicodeArgs *toUArgs,
                             const char *codeUnits, int32_t length, UConverterCallbackReason reason,
                             UErrorCode *err)
{
}

void UCNV_FROM_U_CALLBACK_STOP(const void *context, UConverterFromUnicodeArgs *fromUArgs,
                               const UChar *codeUnits, int32_t length, UChar32 codePoint,
                               UConverterCallbackReason reason, UErrorCode *err)
{
}
/* NOLINTEND(misc-unused-parameters) */
