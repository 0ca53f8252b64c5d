target triple = "aarch64-unknown-linux-gnu"

define <1 x i8> @f(<2 x i8> %pair) {
  %both = call { <1 x i8>, <1 x i8> } @llvm.vector.deinterleave2.v2i8(<2 x i8> %pair)
  %odd = extractvalue { <1 x i8>, <1 x i8> } %both, 1
  ret <1 x i8> %odd
}
