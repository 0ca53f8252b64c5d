target triple = "aarch64-unknown-linux-gnu"

define float @f(<vscale x 2 x i1> %pg, <vscale x 2 x float> %v) "target-features"="+sve" {
  %after = call float @llvm.aarch64.sve.lasta.nxv2f32(<vscale x 2 x i1> %pg, <vscale x 2 x float> %v)
  ret float %after
}
