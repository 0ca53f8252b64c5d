target triple = "aarch64-linux-gnu"

define i64 @parity(<vscale x 2 x i64> %x) "target-features"="+sve" {
  %r = call i64 @llvm.vector.reduce.xor.nxv2i64(<vscale x 2 x i64> %x)
  ret i64 %r
}
