target triple = "aarch64-unknown-linux-gnu"

define preserve_allcc i128 @f(i32 %a, i1 %b, i64 %c, double %d, ptr %p, ptr %q, ptr %r, i128 %x, i128 %y) {
  %ignored = call fastcc <4 x i64> @g(i32 %a, i1 zeroext %b, i64 %c)
  store volatile double %d, ptr %p, align 8
  store volatile ptr %q, ptr %r, align 8
  %difference = sub i128 %x, %y
  ret i128 %difference
}

define fastcc <4 x i64> @g(i32 %a, i1 zeroext %b, i64 %c) noinline {
  %scratch = alloca [640 x i8], align 16
  call void @llvm.memset.inline.p0.i64(ptr align 16 %scratch, i8 0, i64 640, i1 true)
  ret <4 x i64> zeroinitializer
}
