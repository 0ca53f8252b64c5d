target triple = "aarch64-unknown-linux-gnu"

define float @f(float %a, float %b) {
  %k = fcmp nnan olt float %a, %b
  %r = select nnan i1 %k, float %a, float %b
  ret float %r
}
