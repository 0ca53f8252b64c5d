; RUN: llc -verify-machineinstrs < %s
; A constant slice that fits the offset leaves `#0` where its register should be.
target triple = "aarch64-unknown-linux-gnu"

define void @f(<vscale x 8 x i16> %a) "aarch64_pstate_sm_enabled" "aarch64_inout_za" "target-features"="+sme2" {
  call void @llvm.aarch64.sme.smlal.lane.vg2x1.nxv8i16(i32 8, <vscale x 8 x i16> %a, <vscale x 8 x i16> %a, i32 0)
  ret void
}
