; RUN: llc < %s
; interleave3 of fixed vectors.
target triple = "aarch64-unknown-linux-gnu"

define <24 x i1> @f(<8 x i1> %a0, <8 x i1> %a1, <8 x i1> %a2) {
entry:
  %v0 = call <24 x i1> @llvm.vector.interleave3.v24i1(<8 x i1> %a0, <8 x i1> %a1, <8 x i1> %a2)
  ret <24 x i1> %v0
}
