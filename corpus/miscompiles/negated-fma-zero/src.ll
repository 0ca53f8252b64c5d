target triple = "aarch64-unknown-linux-gnu"

define float @f(float %a, float %b, float %c) {
  %t = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %t
  ret float %r
}
