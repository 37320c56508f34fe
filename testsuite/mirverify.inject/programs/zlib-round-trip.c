/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compresses and expands data in several ways, and prints checksums of the compressed forms. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "zlib.h"

enum { SIZE = 6000, PIECE = 700 };

static unsigned char original[SIZE], packed[2 * SIZE], unpacked[SIZE];
static long heap[1 << 16];
static size_t heap_used;

/* zlib is built with MY_ZCALLOC, so it gets its memory from these two and not from malloc. */
void *zcalloc(void *unused, unsigned count, unsigned size)
{
    void *memory = heap + heap_used;
    heap_used += (size_t)count * size / sizeof *heap + 1;
    return heap_used <= sizeof heap / sizeof *heap ? memory : unused;
}

void zcfree(void *unused, void *memory)
{
    (void)unused;
    (void)memory;
}

/* Skewed letters, runs, and copies from near and far. */
static void fill_original(void)
{
    unsigned state = 1;
    for (unsigned i = 0; i < SIZE;) {
        state = state * 1664525 + 1013904223;
        unsigned distance = 1 + (state >> 8) % (state >> 31 ? 4 : 900);
        if (distance > i || (state >> 28) % 4)
            original[i++] = (unsigned char)(state >> 24 & state >> 16 & (state >> 8 | 0x0f));
        else
            for (unsigned end = i + 3 + (state >> 20) % 40; i < end && i < SIZE; i++)
                original[i] = original[i - distance];
    }
}

/* Gives the stream its output a piece at a time, so that it must stop and resume. */
static int pump(z_stream *stream, int (*step)(z_stream *, int), int flush, unsigned long room)
{
    int status = Z_OK;
    while (status == Z_OK && stream->total_out <= room) {
        stream->avail_out = room - stream->total_out < PIECE ? room - stream->total_out : PIECE;
        status = step(stream, flush);
    }
    return status == Z_STREAM_END;
}

static int is_restored(void)
{
    unsigned char difference = 0;
    for (unsigned i = 0; i < SIZE; i++)
        difference |= original[i] ^ unpacked[i];
    return difference == 0;
}

static int round_trip(int level, int window, int strategy)
{
    z_stream out = {.next_in = original, .avail_in = SIZE, .next_out = packed};
    z_stream in = {.next_in = packed, .next_out = unpacked};
    heap_used = 0;
    memset(unpacked, 0, SIZE);
    if (deflateInit2(&out, level, Z_DEFLATED, window, 4, strategy) != Z_OK ||
        !pump(&out, deflate, Z_FINISH, sizeof packed))
        return 0;
    unsigned long sums[] = {crc32(0, packed, out.total_out), adler32(1, packed, out.total_out)};
    in.avail_in = out.total_out;
    /* Unlike write, syscall works without the start-up code of the C library. */
    return syscall(SYS_write, 1, sums, sizeof sums) > 0 && inflateInit2(&in, window) == Z_OK &&
           pump(&in, inflate, Z_NO_FLUSH, SIZE) && is_restored();
}

int main(void)
{
    enum { GZIP = 16 };
    fill_original();
    return !(round_trip(9, 10, Z_DEFAULT_STRATEGY) && round_trip(1, 11 + GZIP, Z_DEFAULT_STRATEGY) &&
             round_trip(0, -10, Z_DEFAULT_STRATEGY) && round_trip(6, 15, Z_FIXED) &&
             round_trip(6, 10, Z_RLE) && round_trip(6, 10, Z_HUFFMAN_ONLY));
}
