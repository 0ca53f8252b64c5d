; RUN: llc -mattr=+sve2 < %s
; A comparison of <vscale x 1 x i17>.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 1 x i1> @f(<vscale x 1 x i32> %a0) {
entry:
  %v0 = trunc <vscale x 1 x i32> %a0 to <vscale x 1 x i17>
  %v1 = icmp ugt <vscale x 1 x i17> splat (i17 1), %v0
  ret <vscale x 1 x i1> %v1
}
