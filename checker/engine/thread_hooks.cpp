// Stand-ins for what orders host threads. Atomics, and so
// futures and std::shared_ptr, are seen through the compiler's hooks.
#include <cxxabi.h>
#include <pthread.h>
#include <semaphore.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "accesses.hpp"
#include "locals.hpp"

namespace hip_check {
namespace {

struct Threads {
  std::mutex mutex;
  std::multimap<pthread_t, std::unique_ptr<Actor>> ended;
};

void end_thread(void* data) {
  std::unique_ptr<Actor> actor(static_cast<Actor*>(data));
  free_returned_locals();
  retire_actor(*actor);
  running_actor = nullptr;
  Threads& threads = singleton<Threads>();
  const std::lock_guard lock(threads.mutex);
  threads.ended.emplace(pthread_self(), std::move(actor));
}

// As a thread-specific value, the actor outlives the thread_local objects, which may call HIP.
void begin_thread(std::unique_ptr<Actor> actor) {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, end_thread);
    return made;
  }();
  running_actor = actor.release();
  pthread_setspecific(key, running_actor);
}

struct Start {
  std::unique_ptr<Actor> actor;
  void* (*function)(void*);
  void* argument;
};

// A joined thread's handle passes to the next new thread, so it may have several entries by now.
void joined(pthread_t thread) {
  Threads& threads = singleton<Threads>();
  const std::lock_guard lock(threads.mutex);
  const auto [first, last] = threads.ended.equal_range(thread);
  for (auto entry = first; entry != last; ++entry) join_actor(this_actor(), *entry->second);
  if (first != last) threads.ended.erase(first);
}

int acquired_if(int result, const void* object) {
  if (result == 0) acquire(this_actor(), address_of(object));
  return result;
}

template <typename Wait>
int block_on(const void* object, const char* call, Caller caller, Wait wait) {
  const Blocked blocked(call, stack_of(caller));
  return acquired_if(wait(), object);
}

// A wait on a condition variable unlocks the mutex, and has locked it again however it ends.
template <typename Wait>
int with_unlocked(const void* mutex, Wait wait) {
  release(this_actor(), address_of(mutex));
  const int result = wait();
  acquire(this_actor(), address_of(mutex));
  return result;
}

thread_local void (*once_function)();
thread_local pthread_once_t* once_flag;

#ifdef __GLIBCXX__
struct WatchedState : std::thread::_State {
  void _M_run() override {
    begin_thread(std::move(actor));
    state->_M_run();
  }
  std::unique_ptr<Actor> actor;
  std::unique_ptr<std::thread::_State> state;
};
#endif

}  // namespace

extern "C" {

int HOOK(pthread_create)(pthread_t* thread, const pthread_attr_t* attributes,
                         void* (*function)(void*), void* argument) {
  const auto run = [](void* data) {
    const std::unique_ptr<Start> start(static_cast<Start*>(data));
    begin_thread(std::move(start->actor));
    return start->function(start->argument);
  };
  auto* start = new Start{fork_actor(this_actor(), Role::host), function, argument};
  const int error = pthread_create(thread, attributes, run, start);
  if (error != 0) {
    retire_actor(*start->actor);
    delete start;
  }
  return error;
}

int HOOK(pthread_join)(pthread_t thread, void** result) {
  const Blocked blocked("a join", stack_of(HIP_CHECK_CALLER));
  const int error = pthread_join(thread, result);
  if (error == 0) joined(thread);
  return error;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names and types
#define BLOCKING_HOOK(name, Type, words)                                            \
  int HOOK(name)(Type * object) {                                                   \
    return block_on(object, words, HIP_CHECK_CALLER, [&] { return name(object); }); \
  }
#define TRYING_HOOK(name, Type) \
  int HOOK(name)(Type * object) { return acquired_if(name(object), object); }
#define TIMED_HOOKS(timed, clocked, Type)                                    \
  int HOOK(timed)(Type * object, const timespec* until) {                    \
    return acquired_if(timed(object, until), object);                        \
  }                                                                          \
  int HOOK(clocked)(Type * object, clockid_t clock, const timespec* until) { \
    return acquired_if(clocked(object, clock, until), object);               \
  }
#define RELEASING_HOOK(name, Type)             \
  int HOOK(name)(Type * object) {              \
    release(this_actor(), address_of(object)); \
    return name(object);                       \
  }

// NOLINTEND(bugprone-macro-parentheses)

BLOCKING_HOOK(pthread_mutex_lock, pthread_mutex_t, "locking a mutex")
BLOCKING_HOOK(pthread_rwlock_rdlock, pthread_rwlock_t, "locking a mutex")
BLOCKING_HOOK(pthread_rwlock_wrlock, pthread_rwlock_t, "locking a mutex")
BLOCKING_HOOK(sem_wait, sem_t, "a wait on a semaphore")
TRYING_HOOK(pthread_mutex_trylock, pthread_mutex_t)
TRYING_HOOK(pthread_rwlock_tryrdlock, pthread_rwlock_t)
TRYING_HOOK(pthread_rwlock_trywrlock, pthread_rwlock_t)
TRYING_HOOK(sem_trywait, sem_t)
TIMED_HOOKS(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t)
RELEASING_HOOK(pthread_mutex_unlock, pthread_mutex_t)
RELEASING_HOOK(pthread_rwlock_unlock, pthread_rwlock_t)
RELEASING_HOOK(sem_post, sem_t)

int HOOK(pthread_barrier_wait)(pthread_barrier_t* barrier) {
  const Blocked blocked("a barrier of host threads", stack_of(HIP_CHECK_CALLER));
  return with_unlocked(barrier, [&] { return pthread_barrier_wait(barrier); });
}
int HOOK(pthread_cond_wait)(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  const Blocked blocked("a wait on a condition variable", stack_of(HIP_CHECK_CALLER));
  return with_unlocked(mutex, [&] { return pthread_cond_wait(condition, mutex); });
}
int HOOK(pthread_cond_timedwait)(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                 const timespec* until) {
  return with_unlocked(mutex, [&] { return pthread_cond_timedwait(condition, mutex, until); });
}
int HOOK(pthread_cond_clockwait)(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                 const timespec* until) {
  return with_unlocked(mutex,
                       [&] { return pthread_cond_clockwait(condition, mutex, clock, until); });
}

int HOOK(pthread_once)(pthread_once_t* flag, void (*function)()) {
  once_function = function;
  once_flag = flag;
  const auto run = [] {
    const Address object = address_of(once_flag);
    once_function();
    release(this_actor(), object);
  };
  return acquired_if(pthread_once(flag, run), flag);
}

// The first use of a function's static variable. Later uses load the guard atomically.
int HOOK(__cxa_guard_acquire)(__cxxabiv1::__guard* guard) {
  const int first = __cxxabiv1::__cxa_guard_acquire(guard);
  if (running_actor) acquire(*running_actor, address_of(guard));
  return first;
}
void HOOK(__cxa_guard_release)(__cxxabiv1::__guard* guard) {
  if (running_actor) release(*running_actor, address_of(guard));
  __cxxabiv1::__cxa_guard_release(guard);
}

// libstdc++ makes these calls inside its own shared library, where they cannot be renamed.
#ifdef __GLIBCXX__
using StatePointer = std::unique_ptr<std::thread::_State>;
#define START_THREAD \
  _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE
#define EXPANDED_HOOK(name) HOOK(name)
void START_THREAD(std::thread* thread, StatePointer* state, void (*depend)());

void EXPANDED_HOOK(START_THREAD)(std::thread* thread, StatePointer* state, void (*depend)()) {
  auto watched = std::make_unique<WatchedState>();
  watched->actor = fork_actor(this_actor(), Role::host);
  watched->state = std::move(*state);
  *state = std::move(watched);
  START_THREAD(thread, state, depend);
}

void HOOK(_ZNSt6thread4joinEv)(std::thread* thread) {
  const Blocked blocked("a join", stack_of(HIP_CHECK_CALLER));
  const pthread_t handle = thread->native_handle();
  thread->join();
  joined(handle);
}

void HOOK(_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE)(
    std::condition_variable* condition, std::unique_lock<std::mutex>* lock) {
  const Blocked blocked("a wait on a condition variable", stack_of(HIP_CHECK_CALLER));
  with_unlocked(lock->mutex()->native_handle(), [&] {
    condition->wait(*lock);  // NOLINT(bugprone-spuriously-wake-up-functions): the caller loops
    return 0;
  });
}
#endif

}  // extern "C"
}  // namespace hip_check
