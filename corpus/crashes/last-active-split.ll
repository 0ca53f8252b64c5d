; RUN: llc < %s
; extract.last.active over two registers.
target triple = "aarch64-unknown-linux-gnu"

define i8 @f(<vscale x 32 x i8> %a0, <vscale x 32 x i1> %a1, i8 %a2) "target-features"="+sve" {
entry:
  %v0 = call i8 @llvm.experimental.vector.extract.last.active.nxv32i8(<vscale x 32 x i8> %a0, <vscale x 32 x i1> %a1, i8 %a2)
  ret i8 %v0
}
