extern void record(int);

void first(int x, int y)
{
    record(x + y);
    record(41);
}

int second(int x, int y)
{
    record(x);
    return x - y;
}
