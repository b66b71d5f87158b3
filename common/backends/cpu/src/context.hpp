// A place where a fiber goes on: Boost.Context's if there is one, or else POSIX's, which makes a
// system call at each switch.
#pragma once

#include <cstddef>

#ifdef HIP_CPU_BOOST_CONTEXT
// The layer below boost::context::fiber, which lets one fiber hand over straight to the next.
#include <boost/context/detail/fcontext.hpp>
#else
#include <ucontext.h>
#endif

namespace hip_cpu {

#ifdef HIP_CPU_BOOST_CONTEXT

class Context {
 public:
  // The first switch to this context calls `entry`, which must never return.
  template <void (*entry)()>
  void prepare(char* stack, size_t bytes) {
    const auto start = [](boost::context::detail::transfer_t from) {
      remember(from);
      entry();
    };
    handle_ = boost::context::detail::make_fcontext(stack + bytes, bytes, start);
  }

  // Saves the running code in this context, and goes on with `next`.
  void switch_to(Context& next) {
    remember(boost::context::detail::jump_fcontext(next.handle_, this));
  }

 private:
  static void remember(boost::context::detail::transfer_t from) {
    static_cast<Context*>(from.data)->handle_ = from.fctx;
  }

  boost::context::detail::fcontext_t handle_ = nullptr;
};

#else

class Context {
 public:
  template <void (*entry)()>
  void prepare(char* stack, size_t bytes) {
    getcontext(&state_);
    state_.uc_stack.ss_sp = stack;
    state_.uc_stack.ss_size = bytes;
    state_.uc_link = nullptr;
    makecontext(&state_, entry, 0);
  }

  void switch_to(Context& next) { swapcontext(&state_, &next.state_); }

 private:
  ucontext_t state_{};
};

#endif

}  // namespace hip_cpu
