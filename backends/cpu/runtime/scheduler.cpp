// The threads that do the work: two copy engines, the compute workers and one for callbacks.
#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <system_error>
#include <thread>

#include "runtime.hpp"

namespace hip_cpu {
namespace {

// A worker comes back for more about this often, which bounds how long urgent work has to wait.
constexpr long long batch_ns = 200'000;

// Ready tasks, and the threads that serve them.
struct Engine {
  std::deque<TaskPtr> by_priority[least_priority - greatest_priority + 1];
  std::condition_variable has_work;
  int threads = 0;

  std::deque<TaskPtr>* most_urgent() {
    for (auto& queue : by_priority) {
      if (!queue.empty()) return &queue;
    }
    return nullptr;
  }
};

struct Scheduler {
  Engine upload;
  Engine download;
  Engine compute;
  Engine callbacks;
  std::condition_variable awaited_task_done;
  std::vector<TaskPtr> instant;  // ready, and with no work to do
};

Scheduler& scheduler() {
  static auto* const instance = new Scheduler;
  return *instance;
}

thread_local Engine* own_engine = nullptr;

Engine* engine_for(const Task& task) {
  Scheduler& all = scheduler();
  switch (task.kind) {
    case OperationKind::kernel:
    case OperationKind::memset:
      return &all.compute;
    case OperationKind::copy:
      if (task.direction == hipMemcpyDeviceToDevice) return &all.compute;
      return task.direction == hipMemcpyDeviceToHost ? &all.download : &all.upload;
    case OperationKind::callback:
      return &all.callbacks;
    default:
      return nullptr;
  }
}

void hand_over(TaskPtr task) {
  Engine* engine = engine_for(*task);
  if (engine == nullptr) {
    scheduler().instant.push_back(std::move(task));
    return;
  }
  engine->by_priority[task->stream.priority - greatest_priority].push_back(std::move(task));
  // An engine's own thread is about to look for work, so a chain of kernels wakes nobody.
  if (engine != own_engine) engine->has_work.notify_one();
}

void finish(Task& task) {
  task.done = true;
  if (observer) observer->operation_ended(task);
  if (model::Model* const model = model::active()) model->really_ended(task);
  if (task.awaited) scheduler().awaited_task_done.notify_all();
  const auto release = [](TaskPtr next) {
    if (next && --next->unfinished_before == 0) hand_over(std::move(next));
  };
  release(std::move(task.first_successor));
  for (TaskPtr& next : task.more_successors) release(std::move(next));
  task.more_successors.clear();
}

// A loop and not recursion, because thousands of event records may follow one another.
void finish_instant_tasks() {
  std::vector<TaskPtr>& instant = scheduler().instant;
  while (!instant.empty()) {
    const TaskPtr task = std::move(instant.back());
    instant.pop_back();
    if (observer) observer->operation_began(*task);
    if (task->kind == OperationKind::event_record) task->time_ns = real_ns();
    if (task->kind == OperationKind::free) unmap(task->destination);
    finish(*task);
  }
}

void do_work(const Task& task, std::uint64_t first, std::uint64_t count) {
  if (task.kind == OperationKind::kernel) {
    host_thread.kernel_device = task.kernel->device;
    run_and_sample_blocks(task, first, count);
  } else if (task.kind == OperationKind::copy) {
    do_copy(task);
  } else if (task.kind == OperationKind::memset) {
    do_memset(task);
  } else if (task.callback != nullptr) {
    task.callback(task.callback_stream, hipSuccess, task.user_data);
  } else {
    task.function(task.user_data);
  }
}

std::uint64_t next_batch_size(const Task& task) {
  const std::uint64_t left = task.blocks - task.blocks_taken;
  if (runtime().observed.one_worker_per_kernel) return left;
  // Batches shrink towards the end, so that the workers finish together.
  return std::clamp<std::uint64_t>(left / (2 * settings().workers), 1, task.batch);
}

void run_one_batch(Engine& engine, std::deque<TaskPtr>& queue) {
  const TaskPtr task = queue.front();
  const std::uint64_t first = task->blocks_taken;
  const std::uint64_t count = next_batch_size(*task);
  task->blocks_taken += count;
  const bool more_to_take = task->blocks_taken < task->blocks;
  if (!more_to_take) queue.pop_front();
  if (engine.most_urgent() != nullptr) engine.has_work.notify_one();
  if (first == 0 && observer) observer->operation_began(*task);
  if (model::Model* const model = model::active()) model->really_began(*task);

  long long elapsed_ns = 0;
  {
    const Unlocked unlocked;
    const long long start_ns = more_to_take ? real_ns() : 0;
    do_work(*task, first, count);
    if (more_to_take) elapsed_ns = real_ns() - start_ns;
  }
  if (more_to_take) {
    task->batch = std::clamp<std::uint64_t>(count * batch_ns / (elapsed_ns + 1), 1, 8 * count);
  }
  task->blocks_done += count;
  if (task->blocks_done == task->blocks) {
    finish(*task);
    finish_instant_tasks();
  }
}

[[noreturn]] void serve(Engine* engine) {
  host_thread.belongs_to_runtime = true;
  own_engine = engine;
  if (engine == &scheduler().compute) model::set_runs_kernels();
  if (model::Model* const model = model::active()) model->runtime_thread_began();
  std::unique_lock lock(runtime().mutex);
  for (;;) {
    if (std::deque<TaskPtr>* queue = engine->most_urgent()) {
      run_one_batch(*engine, *queue);
    } else {
      engine->has_work.wait(lock);
    }
  }
}

// Detached, so that the program can end whatever is still queued or running.
void staff(Engine& engine, int threads) {
  for (; engine.threads < threads; ++engine.threads) std::thread(serve, &engine).detach();
}

}  // namespace

void start_engines() {
  try {
    staff(scheduler().compute, settings().workers);
    staff(scheduler().upload, 1);
    staff(scheduler().download, 1);
    staff(scheduler().callbacks, 1);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "The HIP CPU backend cannot start a thread: %s\n", error.what());
    throw Failure{hipErrorNotInitialized};
  }
}

void make_ready(TaskPtr task) {
  hand_over(std::move(task));
  finish_instant_tasks();
}

void block_until_done(Task& task) {
  task.awaited = true;
  std::unique_lock lock(runtime().mutex, std::adopt_lock);
  scheduler().awaited_task_done.wait(lock, [&task] { return task.done; });
  lock.release();
}

}  // namespace hip_cpu
