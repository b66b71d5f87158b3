// A place where a fiber goes on. A kernel switches once for every thread at every barrier, so there
// are three ways to do it, from the quickest to the most portable. The build chooses one.
#pragma once

#include <cstddef>

#ifdef HIP_CPU_BOOST_CONTEXT
// The layer below boost::context::fiber, which lets one fiber hand over straight to the next.
#include <boost/context/detail/fcontext.hpp>
#elif !defined(HIP_CPU_X86_CONTEXT)
#include <ucontext.h>
#endif

namespace hip_cpu {

#if defined(HIP_CPU_X86_CONTEXT)

// Several times quicker than Boost's, since it leaves the floating-point control words alone and
// ends in a way that the processor can predict. Only block.cpp includes this file.
extern "C" void hip_cpu_switch_stack(void** save, void* next);
extern "C" void hip_cpu_jump_stack(void** save, void* next);
asm(R"(
  .macro hip_cpu_define_switch name, ending
  .pushsection .text
  .p2align 4
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  \ending
  .size \name, . - \name
  .popsection
  .endm
  hip_cpu_define_switch hip_cpu_switch_stack, "ret"
  hip_cpu_define_switch hip_cpu_jump_stack, "pop %rcx; jmp *%rcx"
)");

class Context {
 public:
  // The first switch to this context calls `entry`, which must never return. The stack is all
  // zeros.
  template <void (*entry)()>
  void prepare(char* stack, size_t bytes) {
    // From the top down: a null return address, which ends backtraces; `entry`; six registers.
    auto* top = reinterpret_cast<void (**)()>(stack + bytes);
    top[-2] = entry;
    stack_pointer_ = top - 8;
  }

  // Saves the running code in this context, and goes on with `next`.
  void switch_to(Context& next) { hip_cpu_switch_stack(&stack_pointer_, next.stack_pointer_); }

  // The same, where `next` may be at another place in the code. A return is predicted to come back
  // to its own call, but a jump to go where it went last time, as it does for all but one thread.
  void jump_to(Context& next) { hip_cpu_jump_stack(&stack_pointer_, next.stack_pointer_); }

  // Starts to fetch what a switch to this context will read first.
  void prefetch() const {
    __builtin_prefetch(stack_pointer_);
    __builtin_prefetch(static_cast<char*>(stack_pointer_) + 64);
  }

 private:
  void* stack_pointer_ = nullptr;
};

#elif defined(HIP_CPU_BOOST_CONTEXT)

class Context {
 public:
  template <void (*entry)()>
  void prepare(char* stack, size_t bytes) {
    const auto start = [](boost::context::detail::transfer_t from) {
      remember(from);
      entry();
    };
    handle_ = boost::context::detail::make_fcontext(stack + bytes, bytes, start);
  }

  void switch_to(Context& next) {
    remember(boost::context::detail::jump_fcontext(next.handle_, this));
  }

  void jump_to(Context& next) { switch_to(next); }

  void prefetch() const { __builtin_prefetch(handle_); }

 private:
  static void remember(boost::context::detail::transfer_t from) {
    static_cast<Context*>(from.data)->handle_ = from.fctx;
  }

  boost::context::detail::fcontext_t handle_ = nullptr;
};

#else

// Makes a system call at each switch.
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

  void jump_to(Context& next) { switch_to(next); }

  void prefetch() const {}

 private:
  ucontext_t state_{};
};

#endif

}  // namespace hip_cpu
