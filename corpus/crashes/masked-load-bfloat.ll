; RUN: llc -mcpu=neoverse-v2 < %s
; A masked load of <8 x bfloat> with SVE.
target triple = "aarch64-unknown-linux-gnu"

define <8 x bfloat> @f(ptr %a0, <8 x i1> %a1, <8 x bfloat> %a2) {
entry:
  %v0 = call <8 x bfloat> @llvm.masked.load.v8bf16.p0(ptr align 2 %a0, <8 x i1> %a1, <8 x bfloat> %a2)
  ret <8 x bfloat> %v0
}
