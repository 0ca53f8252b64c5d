target triple = "aarch64-unknown-linux-gnu"

define float @f(<vscale x 16 x i1> %bits, <vscale x 2 x float> %v) "target-features"="+sve" {
  %mask = call <vscale x 2 x i1> @llvm.aarch64.sve.convert.from.svbool.nxv2i1(<vscale x 16 x i1> %bits)
  %terms = select <vscale x 2 x i1> %mask, <vscale x 2 x float> %v, <vscale x 2 x float> splat (float -0.0)
  %sum = call float @llvm.vector.reduce.fadd.nxv2f32(float 1.0, <vscale x 2 x float> %terms)
  ret float %sum
}
