; RUN: llc -mattr=+sve2 -aarch64-sve-vector-bits-min=256 < %s
; A masked load of <1 x double> with fixed-length SVE.
target triple = "aarch64-unknown-linux-gnu"

define <1 x double> @f(ptr %a0, <1 x i1> %a1) {
entry:
  %v0 = call <1 x double> @llvm.masked.load.v1f64.p0(ptr align 8 %a0, <1 x i1> %a1, <1 x double> zeroinitializer)
  ret <1 x double> %v0
}
