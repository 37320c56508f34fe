/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sound code for the demonstration. */
long price_of(long item);

long total(long item, long count, long discount)
{
    return price_of(item) * count - discount;
}
