// The objects that a program holds handles to. A handle is checked before it is followed.
#pragma once

#include "runtime/cuda/model/status.hpp"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace spoke::cuda {

/// Thread safe.
template <class Object, Status IfInvalid = invalid_handle> class Handles {
public:
  /// The handle is the object's address, unless one is given.
  void* add(std::shared_ptr<Object> object, const void* handle = nullptr) {
    if (handle == nullptr) handle = object.get();
    const std::lock_guard lock(mutex_);
    objects_[handle] = std::move(object);
    return const_cast<void*>(handle);
  }

  std::shared_ptr<Object> find(const void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  std::shared_ptr<Object> get(const void* handle) {
    std::shared_ptr<Object> object = find(handle);
    require(object != nullptr, IfInvalid);
    return object;
  }

  std::shared_ptr<Object> remove(const void* handle) {
    const std::lock_guard lock(mutex_);
    auto node = objects_.extract(handle);
    require(!node.empty(), IfInvalid);
    return std::move(node.mapped());
  }

  template <class Test> void remove_if(Test test) {
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_, [&](const auto& entry) { return test(*entry.second); });
  }

private:
  std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
};

} // namespace spoke::cuda
