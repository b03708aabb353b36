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

UIDNA *uidna_openUTS46(uint32_t options, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return NULL;
}

int32_t uidna_nameToASCII(const UIDNA *idna, const UChar *name, int32_t length, UChar *dest,
                          int32_t capacity, UIDNAInfo *pInfo, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return 0;
}

void uidna_close(UIDNA *idna)
{
}

UConverter *ucnv_open(const char *converterName, UErrorCode *err)
{
    *err = U_UNSUPPORTED_ERROR;
    return NULL;
}

int32_t ucnv_toUChars(UConverter *cnv, UChar *dest, int32_t destCapacity, const char *src,
                      int32_t srcLength, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return 0;
}

void ucnv_close(UConverter *converter)
{
}

void ucnv_convertEx(UConverter *targetCnv, UConverter *sourceCnv, char **target,
                    const char *targetLimit, const char **source, const char *sourceLimit,
                    UChar *pivotStart, UChar **pivotSource, UChar **pivotTarget,
                    const UChar *pivotLimit, UBool reset, UBool flush, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
}

void ucnv_setToUCallBack(UConverter *converter, UConverterToUCallback newAction,
                         const void *newContext, UConverterToUCallback *oldAction,
                         const void **oldContext, UErrorCode *err)
{
    *err = U_UNSUPPORTED_ERROR;
}

void ucnv_setFromUCallBack(UConverter *converter, UConverterFromUCallback newAction,
                           const void *newContext, UConverterFromUCallback *oldAction,
                           const void **oldContext, UErrorCode *err)
{
    *err = U_UNSUPPORTED_ERROR;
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

UChar *u_strFromUTF8(UChar *dest, int32_t destCapacity, int32_t *pDestLength, const char *src,
                     int32_t srcLength, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return NULL;
}

char *u_strToUTF8(char *dest, int32_t destCapacity, int32_t *pDestLength, const UChar *src,
                  int32_t srcLength, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return NULL;
}

int32_t u_strToLower(UChar *dest, int32_t destCapacity, const UChar *src, int32_t srcLength,
                     const char *locale, UErrorCode *pErrorCode)
{
    *pErrorCode = U_UNSUPPORTED_ERROR;
    return 0;
}
/* NOLINTEND(misc-unused-parameters) */
