target triple = "aarch64-unknown-linux-gnu"

define <4 x i32> @f(<4 x i32> %a) nounwind "aarch64_pstate_sm_compatible" "target-features"="+sme" {
  call void @g()
  %both = call [2 x <4 x i32>] @h()
  %r = extractvalue [2 x <4 x i32>] %both, 1
  ret <4 x i32> %r
}

declare void @g() nounwind
declare [2 x <4 x i32>] @h() nounwind "aarch64_pstate_sm_compatible"
