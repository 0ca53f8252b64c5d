; What the LangRef makes of a promise. A name starts with how the function ends in both readings,
; but one that is `doubted` is defined as a source and unmodelled as a target.

@zero = global i64 0, align 16
@odd = global ptr getelementptr (i8, ptr @zero, i64 1)
@table = constant i64 7

declare float @sinf(float noundef)

define i8 @same(i8 %a) {
  ret i8 %a
}

define i8 @other(i8 %a) {
  ret i8 0
}

define float @one(float %a) {
  ret float 1.0
}

define void @write(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define i8 @read(ptr readonly %p) memory(argmem: read) {
  %r = load i8, ptr %p
  ret i8 %r
}

; Flags

define i8 @poison.add_nuw() {
  %r = add nuw i8 -1, 1
  ret i8 %r
}

define i8 @poison.add_nsw() {
  %r = add nsw i8 127, 1
  ret i8 %r
}

define i8 @poison.sub_nuw() {
  %r = sub nuw i8 0, 1
  ret i8 %r
}

define i128 @poison.mul_nsw() {
  %r = mul nsw i128 u0x40000000000000000000000000000000, 2
  ret i128 %r
}

define i8 @poison.shl_nsw() {
  %r = shl nsw i8 64, 1
  ret i8 %r
}

define i8 @poison.shift_too_far() {
  %r = lshr i8 0, 8
  ret i8 %r
}

define i8 @poison.exact() {
  %r = sdiv exact i8 3, 2
  ret i8 %r
}

define i8 @poison.disjoint() {
  %r = or disjoint i8 1, 3
  ret i8 %r
}

define i1 @poison.trunc_nsw() {
  %r = trunc nsw i8 1 to i1
  ret i1 %r
}

define i16 @poison.zext_nneg() {
  %r = zext nneg i8 -1 to i16
  ret i16 %r
}

define float @poison.uitofp_nneg() {
  %r = uitofp nneg i8 -1 to float
  ret float %r
}

define i1 @poison.samesign() {
  %r = icmp samesign ult i8 1, -1
  ret i1 %r
}

define i8 @poison.fptoui() {
  %r = fptoui float 256.0 to i8
  ret i8 %r
}

define ptr @poison.inbounds() {
  %r = getelementptr inbounds i8, ptr @zero, i64 9
  ret ptr %r
}

define ptr @poison.gep_nuw() {
  %r = getelementptr nuw i8, ptr @zero, i64 -1
  ret ptr %r
}

define ptr @poison.gep_nusw() {
  %r = getelementptr nusw i64, ptr @zero, i64 u0x1000000000000000
  ret ptr %r
}

define i1 @poison.ninf() {
  %r = fcmp ninf oeq float 0x7FF0000000000000, 0.0
  ret i1 %r
}

define float @poison.nnan_argument() {
  %r = call nnan float @one(float 0x7FF8000000000000)
  ret float %r
}

define float @defined.nnan_other_arm() {
  %r = select nnan i1 true, float 1.0, float 0x7FF8000000000000
  ret float %r
}

define float @first_flagged(float nofpclass(inf) %a) {
  %unused = fadd nnan float 1.0, 1.0
  ret float %a
}

define float @defined.nnan_of_another_instruction() {
  %r = call float @first_flagged(float 0x7FF8000000000000)
  ret float %r
}

define float @doubted.reassoc() {
  %r = fadd reassoc float 1.0, 2.0
  ret float %r
}

define float @doubted.fpmath() {
  %r = fdiv float 1.0, 3.0, !fpmath !{float 2.5}
  ret float %r
}

define ptr @doubted.empty_elements() {
  %r = getelementptr inbounds {}, ptr null, i64 1
  ret ptr %r
}

; Metadata

define i8 @poison.range() {
  %r = load i8, ptr @zero, !range !{i8 1, i8 5}
  ret i8 %r
}

define i128 @poison.wide_range() {
  %r = call range(i128 1, 5) i128 @llvm.ctpop.i128(i128 0)
  ret i128 %r
}

define ptr @poison.nonnull() {
  %r = load ptr, ptr @zero, !nonnull !{}
  ret ptr %r
}

define ptr @poison.align() {
  %r = load ptr, ptr @odd, !align !{i64 2}
  ret ptr %r
}

define i1 @poison.padding() {
  %r = load i1, ptr @table
  ret i1 %r
}

define i8 @undefined.noundef() {
  %a = alloca i8
  %r = load i8, ptr %a, !noundef !{}
  ret i8 %r
}

define ptr @undefined.dereferenceable() {
  %r = load ptr, ptr @odd, !dereferenceable !{i64 8}
  ret ptr %r
}

define ptr @doubted.inttoptr() {
  %r = inttoptr i64 1 to ptr, !dereferenceable !{i64 8}
  ret ptr %r
}

define i8 @doubted.invariant_load() {
  %r = load i8, ptr @zero, !invariant.load !{}
  ret i8 %r
}

define ptr @doubted.invariant_start() {
  %r = call ptr @llvm.invariant.start.p0(i64 8, ptr @zero)
  ret ptr %r
}

; Alignment and assumptions

define i16 @undefined.misaligned() {
  %p = load ptr, ptr @odd
  %r = load i16, ptr %p, align 2
  ret i16 %r
}

define void @undefined.misaligned_lanes() {
  %p = load ptr, ptr @odd
  call void @llvm.masked.store(<2 x i16> zeroinitializer, ptr align 2 %p, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @defined.no_lanes() {
  %p = load ptr, ptr @odd
  call void @llvm.masked.store(<2 x i16> zeroinitializer, ptr noundef align 2 %p, <2 x i1> zeroinitializer)
  ret void
}

define void @undefined.misaligned_fill() {
  %p = load ptr, ptr @odd
  call void @llvm.memset(ptr align 2 %p, i8 0, i64 2, i1 false)
  ret void
}

define void @undefined.assume() {
  call void @llvm.assume(i1 false)
  ret void
}

define void @undefined.assume_bundle() {
  %p = load ptr, ptr @odd
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 2)]
  ret void
}

; Attributes of calls

define i8 @poison.argument_range() {
  %r = call i8 @same(i8 range(i8 1, 2) 0)
  ret i8 %r
}

define i8 @poison.passed_range() {
  %r = call i8 @llvm.ssa.copy.i8(i8 range(i8 1, 2) 0)
  ret i8 %r
}

define <1 x i8> @poison.passthru_range() {
  %r = call <1 x i8> @llvm.masked.load(ptr @zero, <1 x i1> zeroinitializer, <1 x i8> range(i8 1, 2) zeroinitializer)
  ret <1 x i8> %r
}

define void @undefined.masked_noundef() {
  call void @llvm.masked.store(<1 x i8> noundef poison, ptr @zero, <1 x i1> zeroinitializer)
  ret void
}

define void @undefined.marker_nonnull() {
  call void @llvm.prefetch.p0(ptr noundef nonnull null, i32 0, i32 0, i32 1)
  ret void
}

define void @undefined.both_extents() {
  call void @write(ptr dereferenceable(1) dereferenceable_or_null(9) @zero)
  ret void
}

define i8 @undefined.noreturn() {
  %r = call i8 @same(i8 0) noreturn
  ret i8 %r
}

define i8 @doubted.noreturn() {
  %r = call i8 @llvm.ctpop.i8(i8 0) noreturn
  ret i8 %r
}

define i8 @doubted.returned() {
  %r = call i8 @other(i8 returned 1)
  ret i8 %r
}

define float @doubted.declared() {
  %r = call float @sinf(float 0.0)
  ret float %r
}

define float @defined.declared() {
  %r = call float @sinf(float noundef 0.0)
  ret float %r
}

define void @doubted.call_memory() {
  call void @write(ptr @zero) memory(read)
  ret void
}

define void @doubted.call_readonly() {
  call void @llvm.memset(ptr readonly @zero, i8 0, i64 2, i1 false)
  ret void
}

define i8 @doubted.tail() {
  %a = alloca i8
  %r = tail call i8 @read(ptr %a)
  ret i8 %r
}

define i8 @defined.tail() {
  %a = alloca i8
  %r = tail call i8 @read(ptr @zero)
  ret i8 %r
}

; Attributes of functions

define void @doubted.readonly(ptr readonly %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %q
  ret void
}

define i8 @doubted.writeonly(ptr writeonly %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @doubted.either(ptr readonly %p) {
  %q = select i1 true, ptr %p, ptr @zero
  store i8 0, ptr %q
  ret void
}

define void @doubted.global() memory(argmem: readwrite, errnomem: write) {
  store i8 0, ptr @zero
  ret void
}

define void @doubted.through_callee(ptr readonly %p) {
  call void @write(ptr %p)
  ret void
}

define i8 @defined.through_callee(ptr readonly %p) memory(argmem: read) {
  %r = call i8 @read(ptr %p)
  ret i8 %r
}

define i8 @defined.own_memory() memory(none) {
  %a = alloca i8
  store i8 0, ptr %a
  %r = load i8, ptr @table
  ret i8 %r
}

define void @doubted.initializes(ptr initializes((0, 2)) %p) {
  store i8 0, ptr %p
  ret void
}

define void @doubted.dead_on_return(ptr dead_on_return %p) {
  store i8 0, ptr %p
  ret void
}

define void @doubted.willreturn() willreturn {
  call void @llvm.trap()
  unreachable
}

; Lifetimes

define void @defined.alive() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @doubted.before_start() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

define i8 @doubted.after_end() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}

define void @doubted.dead_in_callee() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @write(ptr %a)
  ret void
}

define i8 @undefined.started_again() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i8, ptr %a, !noundef !{}
  ret i8 %r
}
