target triple = "aarch64-unknown-linux-gnu"

define i8 @f(ptr %p, <2 x i1> %mask, ptr %out) {
  %pair = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i64> zeroinitializer)
  store <2 x i64> %pair, ptr %out, align 1
  %byte = load i8, ptr %p, align 1
  ret i8 %byte
}
