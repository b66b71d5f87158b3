#include "lanes.hpp"

#include "log.hpp"
#include "stacks.hpp"

namespace hip_check {
namespace {

using hip_cpu::Shuffle;
using hip_cpu::WarpOperation;

constexpr unsigned half = 32;

bool has_lane(std::uint64_t lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

}  // namespace

void Lanes::begin_kernel(const Actor& kernel, std::size_t threads_in_block) {
  kernel_ = &kernel;
  size_ = hip_cpu::wavefront_size();
  places_.clear();
  if (waiting_.size() < threads_in_block) waiting_.resize(threads_in_block);
}

void Lanes::request(unsigned thread, const hip_cpu::WarpRequest& request) {
  waiting_[thread] = {request, nullptr};
  if (request.kind == WarpOperation::sync && request.mask == 0) return;
  Place& place = places_[{request.site.file, request.site.line}];
  if (!place.stack) place.stack = current_stack();
  waiting_[thread].place = &place;
  const unsigned lane = thread % size_;
  if (request.mask != 0 && !has_lane(request.mask, lane)) {
    report_once(place, Violation::mask_omits_lane, lane, request.mask);
  }
  if (lane >= half) note_width(place, lane, request);
}

// What a lane in the upper half of a wavefront of 64 does.
void Lanes::note_width(Place& place, unsigned lane, const hip_cpu::WarpRequest& request) const {
  if (request.kind == WarpOperation::vote) {
    report_once(place, request.votes_yes ? Violation::upper_yes : Violation::upper_lane, lane);
  } else if (request.kind == WarpOperation::shuffle && request.width == size_) {
    Violation what = Violation::upper_lane;
    if (request.operand == half / 2 && request.shuffle != Shuffle::index) {
      what = Violation::shuffle_by_16;
    }
    if (request.operand >= static_cast<int>(half)) what = Violation::shuffle_by_32;
    report_once(place, what, lane);
  }
}

void Lanes::release(unsigned warp, std::uint64_t group) {
  const auto first = static_cast<unsigned>(__builtin_ctzll(group));
  for (std::uint64_t left = group; left != 0; left &= left - 1) {
    const auto lane = static_cast<unsigned>(__builtin_ctzll(left));
    const auto& [request, place] = waiting_[warp * size_ + lane];
    if (request.kind != WarpOperation::shuffle || has_lane(group, request.source_lane)) continue;
    // Code for 32 lanes that runs in one half of 64 reads from the other, and ignores what it gets.
    const bool half_is_idle = (group >> request.source_lane / half * half & UINT32_MAX) == 0;
    if (half_is_idle && request.shuffle != Shuffle::index) continue;
    // A reduction needs only what its first lane gets.
    const bool may_be_ignored = request.shuffle == Shuffle::down && lane != first;
    report_once(*place, may_be_ignored ? Violation::inactive_at_edge : Violation::inactive_source,
                lane, request.source_lane);
  }
}

void Lanes::report_once(Place& place, Violation what, unsigned lane, std::uint64_t detail) const {
  const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(what);
  if (place.reported & bit) return;
  place.reported |= bit;
  report({what, kernel_->access(AccessType::read, place.stack), {}, 0, 0, detail, lane});
}

}  // namespace hip_check
