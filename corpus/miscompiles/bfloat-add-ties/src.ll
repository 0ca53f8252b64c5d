target triple = "aarch64-unknown-linux-gnu"

define <8 x bfloat> @f(<8 x bfloat> %a, <8 x bfloat> %b) {
  %sum = fadd <8 x bfloat> %a, %b
  ret <8 x bfloat> %sum
}
