define i32 @f(<4 x i32> %data, <4 x i1> %mask, i32 %otherwise) {
  %r = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %data, <4 x i1> %mask, i32 %otherwise)
  ret i32 %r
}
