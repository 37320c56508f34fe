/* GCC drops in silence a function whose first pass is switched off. It must count as skipped. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O0" } */
/* { dg-plugin stats } */
/* { dg-message "0 functions checked, 1 skipped" "" { target *-*-* } 0 } */
/* { dg-verdict nothing-compared } */
/* { dg-skipped "the pass that it starts with never runs" } */
void __RTL (startwith ("cprop_hardreg")) nothing (void)
{
(function "nothing"
  (insn-chain
    (block 2
      (edge-from entry (flags "FALLTHRU"))
      (cnote 1 [bb 2] NOTE_INSN_BASIC_BLOCK)
      (edge-to exit (flags "FALLTHRU")))))
}
