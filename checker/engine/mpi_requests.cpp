#include "mpi_requests.hpp"

#include <map>
#include <mutex>
#include <string>

#include "buffers.hpp"
#include "log.hpp"

namespace hip_check {

// An actor of its own: whatever does not follow its completion can race with it.
struct Message {
  std::unique_ptr<Actor> actor;
};

namespace {

// By the bytes of the handle. Sends that complete at once may all share one.
struct Requests {
  std::mutex mutex;
  std::multimap<std::string, std::unique_ptr<Message>> posted;
};

}  // namespace

Message* begin_message(Caller caller) {
  auto* message = new Message{fork_actor(this_actor(), Role::mpi_request)};
  message->actor->origin = stack_of(caller);
  return message;
}

void record_message_access(Message* message, const void* data, std::size_t bytes, bool receives) {
  const Range range{address_of(data), bytes};
  if (bytes == 0) return;
  if (label_at(range.start).buffer == 0) watch_if_unwatched(range, pageable_buffer(range));
  record_access(*message->actor, range, receives ? AccessType::write : AccessType::read, 0);
}

void post_message(Message* message, const void* request, std::size_t request_bytes) {
  std::unique_ptr<Message> owned(message);
  retire_actor(*owned->actor);
  if (!request) return join_actor(this_actor(), *owned->actor);
  Requests& requests = singleton<Requests>();
  const std::lock_guard lock(requests.mutex);
  requests.posted.emplace(std::string(static_cast<const char*>(request), request_bytes),
                          std::move(owned));
}

void complete_request(const void* request, std::size_t request_bytes) {
  Requests& requests = singleton<Requests>();
  const std::lock_guard lock(requests.mutex);
  const auto [first, last] =
      requests.posted.equal_range(std::string(static_cast<const char*>(request), request_bytes));
  for (auto entry = first; entry != last; ++entry) join_actor(this_actor(), *entry->second->actor);
  requests.posted.erase(first, last);
}

}  // namespace hip_check
