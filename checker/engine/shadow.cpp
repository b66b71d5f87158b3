#include "shadow.hpp"

#include <sys/mman.h>

#include <new>

#include "log.hpp"

namespace hip_check {
namespace {

constexpr std::size_t words_per_page = ShadowPage::bytes / 4;
constexpr const char* no_memory = "there is not enough memory to check it";

}  // namespace

std::atomic<ShadowPage*> ShadowPage::tables_[table_count];

ShadowPage* ShadowPage::find_or_make(Address address) {
  if (ShadowPage* page = find(address)) return page;
  constexpr std::size_t size = pages_per_table * sizeof(ShadowPage);
  void* table = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED) stop_at_limit(no_memory);
  ShadowPage* none = nullptr;
  if (!tables_[table_index(address)].compare_exchange_strong(none,
                                                             static_cast<ShadowPage*>(table))) {
    munmap(table, size);
  }
  return find(address);
}

void ShadowPage::expand() {
  words_ = new (std::nothrow) State[words_per_page];
  if (!words_) stop_at_limit(no_memory);
  std::fill_n(words_, words_per_page, uniform_.load(std::memory_order_relaxed));
  set_uniform(varied);
}

void ShadowPage::collapse() {
  if (!std::equal(words_ + 1, words_ + words_per_page, words_)) return;
  set_uniform(words_[0]);
  delete[] words_;
  words_ = nullptr;
}

}  // namespace hip_check
