// Part of driver.c: whether a side shows what the source showed, wherever it keeps its own objects.

// How far from each of the source's objects this side keeps it.
static struct shift { uint64_t by; bool is_known; } kept_shifts[OWN_OBJECTS + 1];

static bool can_read(const struct sight *sight, const struct stretch *window) {
  const struct object *object = object_at(window->address, POINTER);
  return !object->freed_as && sight->reads_inputs != has(sight->exceptions, object->base);
}

static void print_holder(const struct sight *sight, const struct value *values, size_t view) {
  const struct pointer *it = sight->pointers;
  while (it->holder && it->view != view) it++;
  if (it->holder == IN_VALUE) printf("the object of %s", values[it->index].name);
  else if (it->holder == IN_INPUT) printf("the object of ["), print_place((uint64_t)real(it->at)), printf("]");
  else if (sight->views[view].is_kept) printf("an object that an earlier callee kept");
  else printf("an object that another points to");
}

static void bind(const struct sight *sight, const struct value *values, struct shift *shifts,
                 const struct pointer *pointer, const void *holder) {
  uint64_t word;
  memcpy(&word, holder, 8);
  struct shift *shift = &shifts[pointer->view];
  uint64_t by = word - sight->views[pointer->view].start - pointer->offset;
  if (word && !shift->is_known) *shift = (struct shift){by, true};
  if ((!word || shift->by != by) && note_difference())
    printf("  expected a pointer to "), print_holder(sight, values, pointer->view),
        printf(", got %#" PRIx64 "\n", word);
}

static void compare_view(const struct sight *sight, const struct value *values, size_t index,
                         uint64_t start) {
  const struct stretch *contents = &sight->views[index].contents;
  const uint8_t *got = (uint8_t *)start + contents->address;
  const uint8_t *want = with_pointers_moved(contents->bytes, contents->size, 1, POINTER);
  for (size_t at = 0, size; (size = next_difference(want, got, contents, &at)); at += size) {
    if (!note_difference()) continue;
    printf("  offset %" PRIu64 " of ", contents->address + at), print_holder(sight, values, index);
    print_bytes(want, got, contents->mask, at, size);
  }
}

// `got` holds the bytes of each of the `values`. Gives where this side keeps each view.
static struct shift *compare_views(const struct sight *sight, const struct value *values,
                                   uint8_t **got, bool is_result) {
  struct shift *shifts = zeroed(sight->view_count * sizeof *shifts);
  for (size_t at = 0; at < sight->view_count; at++)
    if (sight->views[at].is_kept) shifts[at] = kept_shifts[sight->views[at].id];
  const struct pointer *it = sight->pointers;
  for (; it->holder == IN_VALUE || it->holder == IN_INPUT; it++)
    bind(sight, values, shifts, it, it->holder == IN_VALUE ? got[it->index] + 8 * it->at : real(it->at));
  for (size_t at = 0; at < sight->view_count && !differences; at++) {
    const struct view *view = &sight->views[at];
    uint64_t start = view->start + shifts[at].by;
    if (shifts[at].is_known && is_result && view->is_block) {
      bool is_own = live_block(start) && live_block(start)->size >= view->size;
      for (size_t other = 0; other < at; other++)
        is_own &= sight->views[other].start + shifts[other].by != start;
      if (!is_own && note_difference())
        printf("  "), print_holder(sight, values, at), printf(" is no new block of %" PRIu64 " bytes\n", view->size);
      if (!is_own) break;
    }
    if (shifts[at].is_known) compare_view(sight, values, at, start);
    for (; it->holder && it->index == at; it++)
      if (shifts[at].is_known) bind(sight, values, shifts, it, (void *)(start + it->at));
  }
  for (size_t at = 0; at < sight->view_count && !differences; at++)
    kept_shifts[sight->views[at].id] = shifts[at];
  return shifts;
}

static struct shift *compare_sight(const struct sight *sight, uint8_t **got, bool is_result) {
  for (size_t at = 0; sight->values[at].name; at++) compare_value(&sight->values[at], got[at]);
  for (size_t at = 0; sight->written && windows[at].size; at++)
    if (can_read(sight, &windows[at])) compare_window(at, sight->written);
  return compare_views(sight, sight->values, got, is_result);
}

// Where this side has what the source had at an address.
static uint64_t counterpart(const struct sight *sight, const struct shift *shifts, uint64_t address) {
  for (size_t at = 0; at < sight->view_count; at++) {
    const struct view *view = &sight->views[at];
    if (!view->id || address - view->start > view->size) continue;
    if (!shifts[at].is_known) finish(UNTRIED, "a variable that a callee uses cannot be traced");
    return address + shifts[at].by;
  }
  return (uint64_t)real(address);
}

// A byte of a copy of a window, as it would be if no object had moved.
static uint8_t unmoved(const uint8_t *bytes, const struct stretch *window, size_t at) {
  size_t within = (window->address + at) % 8;
  if (at < within || at - within + 8 > window->size) return bytes[at];
  uint64_t word;
  memcpy(&word, bytes + at - within, 8);
  const struct object *object = object_holding(word);
  return (uint8_t)((word - (object ? object->moved_by : 0)) >> 8 * within);
}

// A hash of the input that can be read and has changed, as svesim computes it for a query.
static uint64_t digest(const struct sight *sight, uint64_t hash) {
  for (size_t index = 0; windows[index].size; index++) {
    const struct stretch *window = &windows[index];
    const uint8_t *now = real(window->address), *first = first_bytes[index];
    if (!can_read(sight, window) || !memcmp(now, first, window->size)) continue;
    for (size_t at = 0; at < window->size; at++) {
      uint8_t byte = unmoved(now, window, at);
      if (byte != unmoved(first, window, at)) hash = junk(hash, (window->address + at) << 8 | byte);
    }
  }
  return hash;
}
