/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sound code for the demonstration. */
long total(long price, long count, long discount)
{
    return price * count - discount;
}
