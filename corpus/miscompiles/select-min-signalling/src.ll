target triple = "aarch64-unknown-linux-gnu"

define float @f(float %a) {
  %k = fcmp nsz olt float %a, 1.0
  %r = select nsz i1 %k, float %a, float 1.0
  ret float %r
}
