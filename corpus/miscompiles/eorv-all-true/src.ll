target triple = "aarch64-unknown-linux-gnu"

define i8 @f(<vscale x 16 x i8> %x) "target-features"="+sve" {
  %r = call i8 @llvm.aarch64.sve.eorv.nxv16i8(<vscale x 16 x i1> splat (i1 true), <vscale x 16 x i8> %x)
  ret i8 %r
}
