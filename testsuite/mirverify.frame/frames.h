/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One function for each kind of frame. */
void use(void *pointer);
int get(int value);
double scale(double value);
int many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j);
void stop(void) __attribute__((noreturn));

int leaf(int index)
{
    volatile int cells[8];
    cells[index & 7] = index;
    return cells[index & 7];
}

int shrink_wrapped(int value)
{
    if (value < 3)
        return value;
    int first = get(value);
    if (first > 9)
        return get(first) + get(value) + first;
    return first + value;
}

int tail_call(int value)
{
    return get(get(value) + value);
}

int stack_arguments(int value)
{
    if (many(1, 2, 3, 4, 5, 6, 7, 8, 9, value) < 0)
        stop();
    return many(value, 2, 3, 4, 5, 6, 7, 8, 9, get(1)) + 1;
}

double saved_floats(double left, double right)
{
    return scale(left) * right + scale(right) * left;
}

int medium(void)
{
    char bytes[5000];
    use(bytes);
    return bytes[1];
}

int huge(int value)
{
    char bytes[0x1234560];
    use(bytes);
    return bytes[1] + value;
}

int allocates(unsigned size)
{
    for (; size > 8; size /= 2)
        use(__builtin_alloca(size));
    return get(1) + 1;
}

int variable_array(int count)
{
    for (int i = 1; i < count; i++) {
        int cells[i];
        use(cells);
    }
    return count;
}

int realigned(int count)
{
    _Alignas(64) char line[64];
    char rest[count];
    use(line);
    use(rest);
    return line[0];
}

int variadic(int count, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, count);
    int sum = 0;
    while (count-- > 0)
        sum += get(__builtin_va_arg(arguments, int));
    __builtin_va_end(arguments);
    return sum;
}

int cleans_up(int value)
{
    int guard __attribute__((cleanup(use))) = value;
    return many(1, 2, 3, 4, 5, 6, 7, 8, 9, guard);
}

void *buffer[5];

int receives_jump(int value)
{
    if (__builtin_setjmp(buffer))
        return value;
    return get(value) + 1;
}

void jumps_away(void)
{
    __builtin_longjmp(buffer, 1);
}

int reads_uninitialised(int value)
{
    int sometimes;
    if (get(value))
        sometimes = get(1);
    use(buffer);
    return get(2) ? sometimes : 0;
}

void *applies(void (*function)())
{
    return __builtin_apply(function, __builtin_apply_args(), 16);
}

void *return_address(void)
{
    use(__builtin_frame_address(0));
    return __builtin_return_address(0);
}

void vectorised(int *restrict to, const int *from, int count)
{
    for (int round = 0; round < count; round++) {
        for (int i = 0; i < count; i++)
            to[i] += from[i] * (i + round);
        use(to);
    }
}
