target triple = "aarch64-linux-gnu"

define void @underaligned(ptr noundef %p, ptr noundef %out) "target-features"="+strict-align" {
  %wide = load <8 x i32>, ptr %p, align 1
  %fields = call { <4 x i32>, <4 x i32> } @llvm.vector.deinterleave2(<8 x i32> %wide)
  %r = extractvalue { <4 x i32>, <4 x i32> } %fields, 1
  store <4 x i32> %r, ptr %out, align 8
  ret void
}
