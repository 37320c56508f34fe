/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The slots in which a prologue stores unnamed arguments are no saves, since the body reads them.
   { dg-do compile { target arm*-*-* } }
   { dg-dump captures } */
#include <stdarg.h>

void print(const char *, va_list);

void variadic(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(format, arguments);
    va_end(arguments);
}

/* { dg-final { scan-mir pro_and_epilogue {\(mem:.* save .*\$lr:SI} } }
   { dg-final { scan-mir-not pro_and_epilogue {\(mem:.* save .*\$r2:SI} } } */
