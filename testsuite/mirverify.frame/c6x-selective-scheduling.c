/* Selective scheduling does not wait for a load. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -march=c674x -fselective-scheduling2" } */
/* { dg-finding mach late-result } */

int doubled(const int *place)
{
    return *place * 2;
}
