/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unwind directives stand among the insns, with registers in GCC's numbering.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O2 -fno-omit-frame-pointer" }
   { dg-dump captures } */
void call(void);

int framed(void)
{
    call();
    return 0;
}

/* { dg-final { scan-mir final {cfi_offset \[note register \$bp:DI\] \[note offset -16\]} } }
   { dg-final { scan-mir final {cfi_def_cfa_register \[note register \$bp:DI\]} } }
   { dg-final { scan-mir final {note prologue_end} } }
   { dg-final { scan-mir-not reload {cfi_|prologue} } } */
