target triple = "aarch64-unknown-linux-gnu"

define aarch64_sve_vector_pcs void @f(<4 x i64> %a, <4 x i64> %b) nounwind "target-features"="+sve2p1" {
  %first = call <vscale x 4 x i32> @g(<4 x i64> %a)
  %second = tail call <vscale x 4 x i32> @g(<4 x i64> %b)
  ret void
}

define <vscale x 4 x i32> @g(<4 x i64> %v) noinline "target-features"="+sve2p1" {
  ret <vscale x 4 x i32> zeroinitializer
}
