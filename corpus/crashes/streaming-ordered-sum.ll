; RUN: llc < %s
; An ordered reduce.fadd in streaming mode.
target triple = "aarch64-unknown-linux-gnu"

define half @f(<vscale x 4 x half> %a0) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
entry:
  %v0 = call half @llvm.vector.reduce.fadd.nxv4f16(half 0xH3800, <vscale x 4 x half> %a0)
  ret half %v0
}
