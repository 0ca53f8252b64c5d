; RUN: llc < %s
; deinterleave3 of a fixed vector.
target triple = "aarch64-unknown-linux-gnu"

define <2 x i32> @f(<6 x i32> %a0) {
entry:
  %v0 = call { <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave3.v6i32(<6 x i32> %a0)
  %v1 = extractvalue { <2 x i32>, <2 x i32>, <2 x i32> } %v0, 1
  ret <2 x i32> %v1
}
