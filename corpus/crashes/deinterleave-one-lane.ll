; RUN: llc < %s
; deinterleave4 into vectors of one i24.
target triple = "aarch64-unknown-linux-gnu"

define <1 x i24> @f(<4 x i24> %a0) {
entry:
  %v0 = call { <1 x i24>, <1 x i24>, <1 x i24>, <1 x i24> } @llvm.vector.deinterleave4.v4i24(<4 x i24> %a0)
  %v1 = extractvalue { <1 x i24>, <1 x i24>, <1 x i24>, <1 x i24> } %v0, 0
  ret <1 x i24> %v1
}
