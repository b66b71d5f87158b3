// The last write, atomic update and read of each word that the running kernel has touched.
//
// The records take nine times the memory that they describe, so only the latest 4 MiB are kept in
// full. Older chunks are packed, and unpacked when they are touched again. Neighbouring words are
// nearly always used by the same line, and by the same thread or by consecutive ones, so a chunk
// packs into a few groups. Where that takes too many, the groups lose their threads. They then
// still show races between blocks, but no longer those within the block that made them.
#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "records.hpp"
#include "shadow.hpp"

namespace hip_check {

// Stamps order a kernel's events: an access came before whatever has a greater stamp.
struct Stamps {
  std::uint32_t now = 0;
  // Of the latest of each.
  std::uint32_t block = 0;
  std::uint32_t barrier = 0;
  std::uint32_t fence = 0;
};

struct LastAccess {
  static constexpr std::uint16_t unknown_thread = UINT16_MAX;
  std::uint32_t stamp;  // 0: none
  StackId site;
  std::uint16_t thread;
  ByteMask mask : 4;
  bool swaps : 1;
  AccessType use;
};

class LastAccesses {
 public:
  struct Word {
    LastAccess write;
    // An atomic one. It is kept apart, so that it cannot hide a plain write from other atomics.
    LastAccess update;
    LastAccess read;

    LastAccess& of(AccessType use) {
      return !is_write(use) ? read : is_atomic(use) ? update : write;
    }
  };

  explicit LastAccesses(const Stamps& stamps) : stamps_(stamps) {}

  void clear();

  Word& at(Address address) {
    const Address number = address / chunk_bytes;
    Chunk*& recent = recent_[number * 0x9e3779b97f4a7c15 >> (64 - recent_bits)];
    if (!recent || recent->number != number) recent = &load(number);
    return recent->words[address % chunk_bytes / 4];
  }

 private:
  static constexpr unsigned chunk_words = 64;
  static constexpr Address chunk_bytes = Address{4} * chunk_words;
  static constexpr unsigned chunks_in_page = 16;
  static constexpr std::size_t max_chunks = (4 << 20) / chunk_bytes;
  static constexpr unsigned recent_bits = 10;

  // Accesses to one chunk that differ only in their word and thread.
  struct Group {
    LastAccess first;
    std::uint8_t chunk;  // within its page
    // Bit b is set if the thread's number goes up by one every 2^b words. 64 words: it is constant.
    std::uint8_t paces;
    std::uint64_t words;

    unsigned thread_at(unsigned word, unsigned pace) const;
    bool try_to_add(const LastAccess& access, unsigned word);
  };
  struct Chunk;
  struct Page {
    std::array<Chunk*, chunks_in_page> in_full{};
    std::vector<Group> packed;
  };
  struct Chunk {
    Address number;  // 0: unused
    Page* page;
    std::array<Word, chunk_words> words;
  };

  Chunk& load(Address number);
  void pack(Chunk& chunk) const;
  bool add_groups(const Chunk& chunk, bool with_threads, std::vector<Group>& groups) const;
  static void unpack(Chunk& chunk);

  const Stamps& stamps_;
  std::unordered_map<Address, Page> pages_;
  std::deque<Chunk> chunks_;
  std::size_t loads_ = 0;
  std::array<Chunk*, 1 << recent_bits> recent_{};
};

}  // namespace hip_check
