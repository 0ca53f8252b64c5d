; RUN: llc < %s
; A masked store of <vscale x 24 x half>.
target triple = "aarch64-unknown-linux-gnu"

define void @f(<vscale x 24 x half> %a0, ptr %a1, <vscale x 24 x i1> %a2) "target-features"="+sve2p1" {
entry:
  call void @llvm.masked.store.nxv24f16.p0(<vscale x 24 x half> %a0, ptr align 2 %a1, <vscale x 24 x i1> %a2)
  ret void
}
