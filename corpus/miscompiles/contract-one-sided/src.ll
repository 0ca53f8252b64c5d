target triple = "aarch64-unknown-linux-gnu"

define float @f(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}
