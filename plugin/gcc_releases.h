/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers, in the order that they need, and every difference between GCC releases. No other
   file tests a version. A release newer than any named here is treated like the newest. */
#ifndef MIR_PLUGIN_GCC_RELEASES_H
#define MIR_PLUGIN_GCC_RELEASES_H

/* Ours come first, since GCC's system.h poisons much of libc. */
extern "C" {
#include "core/ir/notes.h"
#include "core/verify/verify.h"
}

#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "tree-pass.h"

#define GCC_RELEASE BUILDING_GCC_MAJOR

#if GCC_RELEASE < 10
#error "mirverify needs GCC 10 or later"
#endif

/* A call insn that calls nothing, and exists for its clobber set. */
inline bool is_fake_call(const rtx_insn *insn)
{
#ifdef FAKE_CALL_P
    return FAKE_CALL_P(insn);
#else
    (void)insn;
    return false;
#endif
}

#endif
