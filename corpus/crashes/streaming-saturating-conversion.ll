; RUN: llc < %s
; fptosi.sat of a float to i64 in streaming mode.
target triple = "aarch64-unknown-linux-gnu"

define i64 @f(float %a0) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
entry:
  %v0 = call i64 @llvm.fptosi.sat.i64.f32(float %a0)
  ret i64 %v0
}
