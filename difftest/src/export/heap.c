// Part of driver.c: malloc, free and their like. Each block has pages of its own, which are never
// used again, so that a use after free faults.

static struct block { uint64_t start, size, mapped, mapped_size; bool is_live; } *blocks;
static size_t block_count, allocations;

static struct block *live_block(uint64_t start) {
  for (size_t at = block_count; at--;)
    if (blocks[at].start == start && blocks[at].is_live) return &blocks[at];
  return NULL;
}

static bool has(const uint64_t *list, uint64_t number) {
  while (*list && *list != number) list++;
  return *list;
}

static void release(uint64_t pointer) {
  struct block *block = live_block(pointer);
  struct object *input = object_holding(pointer);
  if (block) {
    block->is_live = false;
    mprotect((void *)block->mapped, block->mapped_size, PROT_NONE);
  } else if (input && input != objects && !input->global[SOURCE] && !input->freed_as) {
    input->freed_as = pointer - input->moved_by;
    mprotect(input->mapped, input->mapped_size, PROT_NONE);
  } else if (pointer) {
    printf("  it frees "), print_place(pointer), printf(", which is no live block\n");
    finish(DIFFERENT, NULL);
  }
}

static uint64_t new_block(uint64_t size, uint64_t align, bool is_zeroed) {
  uint64_t mapped_size = size + align;
  void *mapped = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  blocks = realloc(blocks, (block_count + 1) * sizeof *blocks);
  if (mapped == MAP_FAILED || !blocks) finish(UNTRIED, "there is not enough memory");
  uint8_t *start = (uint8_t *)(((uint64_t)mapped + align - 1) & -align);
  for (uint64_t at = 0; !is_zeroed && at < size; at++) start[at] = (uint8_t)junk(MEMORY_SEED, at);
  blocks[block_count++] = (struct block){(uint64_t)start, size, (uint64_t)mapped, mapped_size, true};
  return (uint64_t)start;
}

static uint64_t allocate(const struct callee *callee, uint64_t a, uint64_t b) {
  uint64_t old = 0, size = a, align = 16;
  bool overflows = false;
  switch (callee->role) {
  case FREE: return release(a), 0;
  case CALLOC: overflows = __builtin_mul_overflow(a, b, &size); break;
  case REALLOC: old = a, size = b; break;
  case ALIGNED_ALLOC: align = a, size = b; break;
  case ALIGNED_NEW: align = b; break;
  default: break;
  }
  bool fails = has(failed_allocations, ++allocations) && !callee->never_fails;
  if (fails || overflows) return 0;
  if ((size | align) >> 32 || align & (align - 1)) finish(UNTRIED, "it asks for too odd a block");
  uint64_t start = new_block(size, align < 16 ? 16 : align, callee->role == CALLOC);
  const struct block *from = live_block(old);
  if (from && from->size < size) size = from->size;
  if (old) memcpy((void *)start, (void *)old, size);
  return release(old), start;
}

static void compare_heap(void) {
  size_t live = 0;
  for (size_t at = 0; at < block_count; at++) live += blocks[at].is_live;
  if (live > LIVE_BLOCKS && note_difference())
    printf("  blocks left allocated: expected %zu, got %zu\n", (size_t)LIVE_BLOCKS, live);
  for (const struct object *it = objects; it->name; it++)
    if (it->freed_as && !has(freed_inputs, it->freed_as) && note_difference())
      printf("  it frees "), print_place((uint64_t)real(it->freed_as)), printf("\n");
  for (const uint64_t *it = freed_inputs; *it; it++)
    if (object_at(*it, POINTER)->freed_as != *it && note_difference())
      printf("  it does not free "), print_place((uint64_t)real(*it)), printf("\n");
}
