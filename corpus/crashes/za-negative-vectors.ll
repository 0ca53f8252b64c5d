; RUN: llc < %s
; A load of ZA at a negative constant number of vectors.
target triple = "aarch64-unknown-linux-gnu"

define void @f(i32 %slice, ptr %p) "aarch64_inout_za" "target-features"="+sme" {
  call void @llvm.aarch64.sme.ldr(i32 %slice, ptr %p, i32 -1)
  ret void
}
