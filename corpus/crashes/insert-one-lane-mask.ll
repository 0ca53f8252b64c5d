; RUN: llc < %s
; insertelement into <vscale x 1 x i1>.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 1 x i1> @f(<vscale x 1 x i1> %a0, i1 %a1) "target-features"="+sve2" {
entry:
  %v0 = insertelement <vscale x 1 x i1> %a0, i1 %a1, i64 0
  ret <vscale x 1 x i1> %v0
}
