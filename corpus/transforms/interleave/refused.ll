; Near matches, which stay as they are.
target triple = "aarch64-unknown-linux-gnu"

; refused: volatile
define void @volatile_load(ptr %p, ptr %out) #0 {
  %wide = load volatile <vscale x 8 x i32>, ptr %p, align 8
  %fields = call { <vscale x 4 x i32>, <vscale x 4 x i32> } @llvm.vector.deinterleave2(<vscale x 8 x i32> %wide)
  %r = extractvalue { <vscale x 4 x i32>, <vscale x 4 x i32> } %fields, 1
  store <vscale x 4 x i32> %r, ptr %out, align 8
  ret void
}

; refused: volatile
define void @volatile_store(ptr %p, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b) #0 {
  %wide = call <vscale x 8 x i32> @llvm.vector.interleave2(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b)
  store volatile <vscale x 8 x i32> %wide, ptr %p, align 8
  ret void
}

; refused: SVE
define void @no_sve(ptr %p, ptr %out) #1 {
  %wide = load <8 x i32>, ptr %p, align 8
  %fields = call { <4 x i32>, <4 x i32> } @llvm.vector.deinterleave2(<8 x i32> %wide)
  %r = extractvalue { <4 x i32>, <4 x i32> } %fields, 1
  store <4 x i32> %r, ptr %out, align 8
  ret void
}

; refused: i24
define void @odd_element(ptr %p, ptr %out) #0 {
  %wide = load <8 x i24>, ptr %p, align 8
  %fields = call { <4 x i24>, <4 x i24> } @llvm.vector.deinterleave2(<8 x i24> %wide)
  %r = extractvalue { <4 x i24>, <4 x i24> } %fields, 1
  store <4 x i24> %r, ptr %out, align 8
  ret void
}

; refused: factor of 8
define void @factor_8(ptr %p, <vscale x 2 x i64> %a) #0 {
  %wide = call <vscale x 16 x i64> @llvm.vector.interleave8(<vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a)
  store <vscale x 16 x i64> %wide, ptr %p, align 8
  ret void
}

; refused: mask
define void @different_masks(ptr %p, ptr %out, <vscale x 4 x i1> %m, <vscale x 4 x i1> %n) #0 {
  %mask = call <vscale x 8 x i1> @llvm.vector.interleave2(<vscale x 4 x i1> %m, <vscale x 4 x i1> %n)
  %wide = call <vscale x 8 x i32> @llvm.masked.load(ptr align 8 %p, <vscale x 8 x i1> %mask, <vscale x 8 x i32> zeroinitializer)
  %fields = call { <vscale x 4 x i32>, <vscale x 4 x i32> } @llvm.vector.deinterleave2(<vscale x 8 x i32> %wide)
  %r = extractvalue { <vscale x 4 x i32>, <vscale x 4 x i32> } %fields, 1
  store <vscale x 4 x i32> %r, ptr %out, align 8
  ret void
}

; refused: mask
define void @opaque_mask(ptr %p, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b, <vscale x 8 x i1> %mask) #0 {
  %wide = call <vscale x 8 x i32> @llvm.vector.interleave2(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b)
  call void @llvm.masked.store(<vscale x 8 x i32> %wide, ptr align 8 %p, <vscale x 8 x i1> %mask)
  ret void
}

; refused: mask
define void @mask_of_another_factor(ptr %p, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b, <vscale x 4 x i32> %c, <vscale x 4 x i32> %d, <vscale x 8 x i1> %m) #0 {
  %mask = call <vscale x 16 x i1> @llvm.vector.interleave2(<vscale x 8 x i1> %m, <vscale x 8 x i1> %m)
  %wide = call <vscale x 16 x i32> @llvm.vector.interleave4(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b, <vscale x 4 x i32> %c, <vscale x 4 x i32> %d)
  call void @llvm.masked.store(<vscale x 16 x i32> %wide, ptr align 8 %p, <vscale x 16 x i1> %mask)
  ret void
}

; refused: mask
define void @gap_in_the_mask(ptr %p, <2 x i32> %a, <2 x i32> %b) #0 {
  %wide = call <4 x i32> @llvm.vector.interleave2(<2 x i32> %a, <2 x i32> %b)
  call void @llvm.masked.store(<4 x i32> %wide, ptr align 8 %p, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
  ret void
}

; refused: other users
define void @stored_twice(ptr %p, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b, ptr %q) #0 {
  %wide = call <vscale x 8 x i32> @llvm.vector.interleave2(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b)
  store <vscale x 8 x i32> %wide, ptr %p, align 8
  store <vscale x 8 x i32> %wide, ptr %q, align 8
  ret void
}

; refused: takes no field
define void @whole_vector_used(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  store <4 x i32> %r, ptr %out, align 4
  store <8 x i32> %wide, ptr %p, align 4
  ret void
}

; refused: takes no field
define void @variable_index(ptr %p, ptr %out, i32 %i) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  store <4 x i32> %r, ptr %out, align 4
  %x = extractelement <8 x i32> %wide, i32 %i
  store i32 %x, ptr %p, align 4
  ret void
}

; refused: lane 8
define void @extract_from_the_tail(ptr %p, ptr %out) #0 {
  %wide = load <9 x i32>, ptr %p, align 4
  %r = shufflevector <9 x i32> %wide, <9 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  store <4 x i32> %r, ptr %out, align 4
  %x = extractelement <9 x i32> %wide, i32 8
  store i32 %x, ptr %p, align 4
  ret void
}

; refused: takes no field
define void @sum_used_whole(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  store <4 x i32> %r, ptr %out, align 4
  %sum = add <8 x i32> %wide, splat (i32 1)
  store <8 x i32> %sum, ptr %p, align 4
  ret void
}

; refused: past the end
define void @would_read_past_the_end(ptr %p, ptr %out) #0 {
  %wide = load <7 x i32>, ptr %p, align 4
  %r = shufflevector <7 x i32> %wide, <7 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  store <4 x i32> %r, ptr %out, align 4
  ret void
}

; refused: one factor
define void @two_factors(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <2 x i32> <i32 0, i32 2>
  store <2 x i32> %r, ptr %out, align 4
  %s = shufflevector <8 x i32> %wide, <8 x i32> poison, <2 x i32> <i32 1, i32 4>
  store <2 x i32> %s, ptr %out, align 4
  ret void
}

; refused: one factor
define void @two_lengths(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <2 x i32> <i32 0, i32 2>
  store <2 x i32> %r, ptr %out, align 4
  %s = shufflevector <8 x i32> %wide, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  store <4 x i32> %s, ptr %out, align 4
  ret void
}

; refused: factor of 5
define void @factor_5(ptr %p, ptr %out) #0 {
  %wide = load <10 x i32>, ptr %p, align 4
  %r = shufflevector <10 x i32> %wide, <10 x i32> poison, <2 x i32> <i32 1, i32 6>
  store <2 x i32> %r, ptr %out, align 4
  ret void
}

; unchanged
define void @lane_of_another_vector(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> zeroinitializer, <4 x i32> <i32 0, i32 2, i32 4, i32 8>
  store <4 x i32> %r, ptr %out, align 4
  ret void
}

; unchanged
define void @reversal(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  store <8 x i32> %r, ptr %out, align 4
  ret void
}

; unchanged
define void @low_half(ptr %p, ptr %out) #0 {
  %wide = load <8 x i32>, ptr %p, align 4
  %r = shufflevector <8 x i32> %wide, <8 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %r, ptr %out, align 4
  ret void
}

attributes #0 = { vscale_range(1,16) "target-features"="+sve" }
attributes #1 = { "target-features"="+neon" }
