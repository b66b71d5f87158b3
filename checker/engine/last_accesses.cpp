#include "last_accesses.hpp"

#include <algorithm>
#include <cstring>

namespace hip_check {
namespace {

// This bounds a packed chunk at three quarters of the memory that it describes.
constexpr std::size_t max_groups = 8;
constexpr std::uint8_t all_paces = 0x7f;

}  // namespace

unsigned LastAccesses::Group::thread_at(unsigned word, unsigned pace) const {
  return first.thread + (word >> pace) - (__builtin_ctzll(words) >> pace);
}

inline bool LastAccesses::Group::try_to_add(const LastAccess& access, unsigned word) {
  if (access.site != first.site || access.stamp != first.stamp || access.use != first.use ||
      access.mask != first.mask || access.swaps != first.swaps) {
    return false;
  }
  if (access.thread != LastAccess::unknown_thread || first.thread != LastAccess::unknown_thread) {
    std::uint8_t fitting = 0;
    for (unsigned left = paces; left != 0; left &= left - 1) {
      const unsigned pace = __builtin_ctz(left);
      if (thread_at(word, pace) == access.thread) fitting |= 1 << pace;
    }
    if (fitting == 0) return false;
    paces = fitting;
  }
  words |= std::uint64_t{1} << word;
  return true;
}

void LastAccesses::clear() {
  for (std::size_t i = 0; i < std::min(loads_, max_chunks); ++i) chunks_[i].number = 0;
  loads_ = 0;
  // Not clear(), which would keep a large kernel's buckets and wipe them for every small one.
  pages_ = decltype(pages_)();
}

LastAccesses::Chunk& LastAccesses::load(Address number) {
  Page& page = pages_[number / chunks_in_page];
  Chunk*& in_full = page.in_full[number % chunks_in_page];
  if (in_full) return *in_full;
  const std::size_t place = loads_++ % max_chunks;
  if (place == chunks_.size()) chunks_.emplace_back();
  Chunk& chunk = chunks_[place];
  if (chunk.number != 0) pack(chunk);
  chunk.number = number;
  chunk.page = &page;
  unpack(chunk);
  return *(in_full = &chunk);
}

void LastAccesses::pack(Chunk& chunk) const {
  std::vector<Group>& packed = chunk.page->packed;
  const std::size_t before = packed.size();
  if (!add_groups(chunk, true, packed)) {
    packed.resize(before);
    add_groups(chunk, false, packed);
  }
  chunk.page->in_full[chunk.number % chunks_in_page] = nullptr;
}

// Returns whether all the accesses found room. Writes come first, as they matter most.
bool LastAccesses::add_groups(const Chunk& chunk, bool with_threads,
                              std::vector<Group>& groups) const {
  const std::size_t start = groups.size();
  const auto number = static_cast<std::uint8_t>(chunk.number % chunks_in_page);
  for (const auto kind : {&Word::write, &Word::update, &Word::read}) {
    const std::size_t first_of_kind = groups.size();
    for (unsigned word = 0; word < chunk_words; ++word) {
      if ((chunk.words[word].*kind).stamp == 0) continue;
      LastAccess access = chunk.words[word].*kind;
      if (access.stamp < stamps_.block || !with_threads) {
        // Without a thread, all that matters is which block it was in, and whether a fence
        // followed.
        access.thread = LastAccess::unknown_thread;
        access.stamp = access.stamp >= stamps_.block  ? stamps_.block
                       : access.stamp < stamps_.fence ? 1
                                                      : stamps_.block - 1;
      }
      std::size_t i = first_of_kind;
      while (i < groups.size() && !groups[i].try_to_add(access, word)) ++i;
      if (i < groups.size()) continue;
      if (groups.size() - start == max_groups) return false;
      groups.push_back({access, number, all_paces, std::uint64_t{1} << word});
    }
  }
  return true;
}

void LastAccesses::unpack(Chunk& chunk) {
  std::memset(chunk.words.data(), 0, sizeof chunk.words);
  const auto restore = [&](const Group& group) {
    if (group.chunk != chunk.number % chunks_in_page) return false;
    const bool has_threads = group.first.thread != LastAccess::unknown_thread;
    for (std::uint64_t left = group.words; left != 0; left &= left - 1) {
      const unsigned word = __builtin_ctzll(left);
      LastAccess& access = chunk.words[word].of(group.first.use) = group.first;
      if (has_threads) access.thread = group.thread_at(word, __builtin_ctz(group.paces));
    }
    return true;
  };
  std::vector<Group>& packed = chunk.page->packed;
  packed.erase(std::remove_if(packed.begin(), packed.end(), restore), packed.end());
}

}  // namespace hip_check
