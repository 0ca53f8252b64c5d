target triple = "aarch64-unknown-linux-gnu"

define void @f([8 x i64] %registers, i64 %a, i64 %b) nounwind "aarch64_inout_za" "target-features"="+sme" {
  tail call void @g(i64 %b)
  ret void
}

declare void @g(i64) nounwind "aarch64_inout_za"
