target triple = "aarch64-unknown-linux-gnu"

define float @f(<2 x float> %a, <2 x float> %b, ptr %out) {
  %spread = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> zeroinitializer
  %flagged = fadd nnan <2 x float> %spread, %b
  store <2 x float> %flagged, ptr %out, align 4
  %plain = fadd <2 x float> %a, %b
  %lane = extractelement <2 x float> %plain, i64 0
  ret float %lane
}
