target triple = "aarch64-unknown-linux-gnu"

define i64 @f(i64 %x, <vscale x 2 x i64> %unused) nounwind "aarch64_pstate_sm_enabled" "target-features"="+sve2,+sme2" {
  %slot = alloca <2 x i64>, i32 64
  store volatile <2 x i64> splat (i64 1), ptr %slot
  ret i64 %x
}
