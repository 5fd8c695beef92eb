// The values that a handler or a bundle gives to specialisation constants.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

namespace spoke::detail {

class Specializations {
public:
  bool empty() const { return values_.empty(); }

  void set(const void* id, const void* value, std::size_t bytes) {
    const std::shared_ptr<void> copy(::operator new(bytes, alignment),
                                     [](void* memory) { ::operator delete(memory, alignment); });
    std::memcpy(copy.get(), value, bytes);
    std::erase_if(values_, [&](const auto& entry) { return entry.first == id; });
    values_.emplace_back(id, copy);
  }

  /// Where both have a value, this one's stays.
  void add(const Specializations& more) {
    for (const auto& entry : more.values_)
      if (value_of(entry.first) == entry.first) values_.push_back(entry);
  }

  /// A specialization_id is its own default value.
  const void* value_of(const void* id) const {
    for (const auto& [known, value] : values_)
      if (known == id) return value.get();
    return id;
  }

private:
  static constexpr std::align_val_t alignment{128};

  std::vector<std::pair<const void*, std::shared_ptr<const void>>> values_;
};

} // namespace spoke::detail
