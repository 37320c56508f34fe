/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers of 1 to 64 bits. */
#ifndef MIR_SUPPORT_BITS_H
#define MIR_SUPPORT_BITS_H

#include <stdint.h>

static inline uint64_t mir_mask(unsigned width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

/* The low `width` bits as a signed number. */
static inline int64_t mir_signed(uint64_t value, unsigned width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

#endif
