/* A function written as RTL is followed from the pass that it starts with. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-plugin stats } */
/* { dg-message "1 functions checked, 0 skipped" "" { target *-*-* } 0 } */
/* { dg-verdict nothing-compared } */
int __RTL (startwith ("cprop_hardreg")) answer (void)
{
(function "answer"
  (insn-chain
    (block 2
      (edge-from entry (flags "FALLTHRU"))
      (cnote 1 [bb 2] NOTE_INSN_BASIC_BLOCK)
      (cinsn 2 (set (reg:SI ax) (const_int 42)))
      (cinsn 3 (use (reg/i:SI ax)))
      (cjump_insn 4 (simple_return))
      (edge-to exit))
    (cbarrier 5))
  (crtl (return_rtx (reg/i:SI ax))))
}
