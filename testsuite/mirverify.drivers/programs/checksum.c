/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program in which nearly every instruction matters to the exit status. */
__attribute__((noipa)) unsigned mix(unsigned sum, unsigned value)
{
    return (sum << 3) - (sum >> 5) + (value ^ 0x55);
}

int main(void)
{
    return mix(mix(1000, 2), 3) != 64283;
}
