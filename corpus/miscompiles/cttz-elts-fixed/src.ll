target triple = "aarch64-unknown-linux-gnu"

define i32 @f(<4 x i1> %mask) "target-features"="+sve" {
  %count = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)
  ret i32 %count
}
