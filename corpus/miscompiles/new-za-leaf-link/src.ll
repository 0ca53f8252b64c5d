target triple = "aarch64-unknown-linux-gnu"

define void @f() nounwind "aarch64_new_za" "target-features"="+sme" {
  call void @llvm.aarch64.sme.zero(i32 1)
  ret void
}
