/* The first two functions differ only in their names. */
unsigned blend(unsigned colour, unsigned shade)
{
    return colour * 3 + (shade >> 2);
}

unsigned mingle(unsigned tone, unsigned tint)
{
    return tone * 3 + (tint >> 2);
}

/* A rare fault does no harm here, since the value that sets it off is out of range. */
unsigned bounded(unsigned count)
{
    if (count >= 1000)
        return 0;
    return count * 5;
}
