target triple = "aarch64-unknown-linux-gnu"

define <4 x i16> @f(ptr %p, <4 x i32> %v) {
  store <4 x i32> %v, ptr %p, align 4
  %part = load <4 x i16>, ptr %p, align 4
  ret <4 x i16> %part
}
