target triple = "aarch64-unknown-linux-gnu"

define i16 @f(half %x) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
  %whole = call i16 @llvm.fptosi.sat.i16.f16(half %x)
  ret i16 %whole
}
