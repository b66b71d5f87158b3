// Shadow memory: one 32-bit state for each 4-byte word of the program's address space. A state is
// the number of an access history; see history.hpp.
//
// The high bits of an address select a table, which is mapped on first use, and the middle bits a
// page in it. A page whose words all have the same state stores that state once, so a large copy
// or memset costs one step for each page, not for each word.
#pragma once

#include <algorithm>
#include <atomic>
#include <thread>

#include "basics.hpp"

namespace hip_check {

// State 0 is memory that nobody watches.
using State = std::uint32_t;

// One bit for each byte of a word.
using ByteMask = std::uint8_t;
inline constexpr ByteMask whole_word = 0xf;

// The bytes of the word at `address` that lie from there up to `end`.
inline ByteMask bytes_of_word(Address address, Address end) {
  const unsigned count = std::min<Address>(end - address, 4);
  return (((1U << count) - 1) << address % 4) & whole_word;
}

class ShadowPage {
 public:
  static constexpr Address bytes = 4096;

  // Null if nothing near `address` has ever been watched.
  static ShadowPage* find(Address address) {
    ShadowPage* table = tables_[table_index(address)].load(std::memory_order_acquire);
    return table ? table + address / bytes % pages_per_table : nullptr;
  }
  static ShadowPage* find_or_make(Address address);

  bool watched() const { return uniform_.load(std::memory_order_relaxed) != 0; }

  // Replaces each state from `start` to `end` by change(state, mask, address, length).
  template <typename Change>
  void update(Address start, Address end, Change& change) {
    while (locked_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    const bool whole = end - start == bytes;
    if (whole && !words_) {
      set_uniform(change(uniform_.load(std::memory_order_relaxed), whole_word, start, bytes));
    } else {
      if (!words_) expand();
      for (Address at = start; at < end;) {
        const Address next = std::min(end, (at | 3) + 1);
        State& state = words_[at % bytes / 4];
        state = change(state, bytes_of_word(at, end), at, next - at);
        at = next;
      }
      if (whole) collapse();
    }
    locked_.store(false, std::memory_order_release);
  }

 private:
  static constexpr Address pages_per_table = 1 << 18;
  static constexpr Address table_count = 1 << 18;  // 48 bits of address
  static constexpr State varied = ~State{0};
  static Address table_index(Address address) {
    return address / bytes / pages_per_table % table_count;
  }

  void set_uniform(State state) { uniform_.store(state, std::memory_order_relaxed); }
  void expand();
  void collapse();

  static std::atomic<ShadowPage*> tables_[table_count];
  // No initialisers: a table is fresh pages of zeros.
  State* words_;
  std::atomic<State> uniform_;
  std::atomic<bool> locked_;
};

inline bool is_watched(Address address) {
  const ShadowPage* page = ShadowPage::find(address);
  return page && page->watched();
}

enum class Pages { all, watched };

// Runs ShadowPage::update over a range.
template <typename Change>
void update_shadow(Range range, Pages pages, Change change) {
  for (Address at = range.start; at < range.end();) {
    const Address next = std::min(range.end(), (at | (ShadowPage::bytes - 1)) + 1);
    ShadowPage* page = pages == Pages::all ? ShadowPage::find_or_make(at) : ShadowPage::find(at);
    if (page && (pages == Pages::all || page->watched())) page->update(at, next, change);
    at = next;
  }
}

}  // namespace hip_check
