; lib.a holds kernel.s and table.s, assembled.
@table = internal constant [4 x i8] c"\03\01\04\01"

define i32 @pick(i32 %i) {
  %low = and i32 %i, 3
  %at = getelementptr i8, ptr @table, i32 %low
  %byte = load i8, ptr %at
  %r = zext i8 %byte to i32
  ret i32 %r
}
