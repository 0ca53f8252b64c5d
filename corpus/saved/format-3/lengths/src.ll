define void @f() "aarch64_inout_za" {
  call void @llvm.aarch64.sme.zero(i32 1)
  ret void
}
define i64 @g() "aarch64_pstate_sm_body" {
  %n = call i64 @llvm.vscale.i64()
  ret i64 %n
}
