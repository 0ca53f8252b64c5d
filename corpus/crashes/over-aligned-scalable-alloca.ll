; RUN: llc < %s
; An alloca of a wide scalable vector at its natural alignment.
target triple = "aarch64-unknown-linux-gnu"

define void @f(i32 %a) "target-features"="+sve2" {
  %slot = alloca <vscale x 8 x i32>
  store volatile i32 %a, ptr %slot, align 4
  ret void
}
