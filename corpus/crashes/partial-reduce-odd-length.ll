; RUN: llc < %s
; A partial reduction into <6 x i32>.
target triple = "aarch64-unknown-linux-gnu"

define <6 x i32> @f(<6 x i32> %a0, <12 x i32> %a1) {
entry:
  %v0 = call <6 x i32> @llvm.vector.partial.reduce.add.v6i32.v12i32(<6 x i32> %a0, <12 x i32> %a1)
  ret <6 x i32> %v0
}
