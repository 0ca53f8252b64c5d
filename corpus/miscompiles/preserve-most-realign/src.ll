target triple = "aarch64-unknown-linux-gnu"

define i64 @f(i64 %x) nounwind {
  call preserve_mostcc void @g()
  ret i64 %x
}

define internal preserve_mostcc void @g() noinline nounwind {
  %slot = alloca i64, align 64
  store volatile i64 0, ptr %slot
  ret void
}
