// sycl::stream: text from a kernel to the standard output. The host formats it, once the kernel has finished.
#pragma once

#include <spoke/detail/messages.hpp>
#include <sycl/h_item.hpp>
#include <sycl/handler.hpp>
#include <sycl/vec.hpp>

namespace spoke::detail {

struct stream_grant {
  unsigned channel;
  std::size_t identity;
};

SPOKE_API stream_grant request_stream(sycl::handler& group, std::size_t characters);

struct stream_setting {
  message_kind kind;
  int value;
};

struct stream_writer {
  template <class Stream, class T> static auto put(const Stream& out, const T& value) -> decltype(out.put(value)) {
    out.put(value);
  }
};

} // namespace spoke::detail

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

inline constexpr auto flush = stream_manipulator::flush, endl = stream_manipulator::endl;
inline constexpr auto dec = stream_manipulator::dec, hex = stream_manipulator::hex, oct = stream_manipulator::oct;
inline constexpr auto noshowbase = stream_manipulator::noshowbase, showbase = stream_manipulator::showbase;
inline constexpr auto noshowpos = stream_manipulator::noshowpos, showpos = stream_manipulator::showpos;
inline constexpr auto fixed = stream_manipulator::fixed, scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat, defaultfloat = stream_manipulator::defaultfloat;

constexpr spoke::detail::stream_setting setprecision(int digits) {
  return {spoke::detail::message_kind::precision, digits};
}
constexpr spoke::detail::stream_setting setw(int width) { return {spoke::detail::message_kind::width, width}; }

class stream {
  using kind = spoke::detail::message_kind;

public:
  stream(std::size_t total_size, std::size_t work_item_size, handler& group, const property_list& = {})
      : size_(total_size), work_item_size_(work_item_size), grant_(spoke::detail::request_stream(group, total_size)) {}

  std::size_t size() const noexcept { return size_; }
  std::size_t get_size() const { return size_; }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  std::size_t get_max_statement_size() const { return work_item_size_; }
  SPOKE_PROPERTIES_FROM(property_list())

private:
  SPOKE_IDENTIFIED_BY(stream, grant_.identity)
  friend struct spoke::detail::stream_writer;

  template <class Value> void send(kind what, Value value) const {
    spoke::detail::send(grant_.channel, what, static_cast<std::uint64_t>(value));
  }

  template <class T, spoke::detail::require<std::is_arithmetic_v<T> || std::is_same_v<T, half>> = 0>
  void put(T value) const {
    if constexpr (std::is_same_v<T, bool>)
      put(value ? "true" : "false");
    else if constexpr (std::is_same_v<T, char>)
      send(kind::character, value);
    else if constexpr (std::is_unsigned_v<T>)
      send(kind::unsigned_integer, value);
    else if constexpr (std::is_integral_v<T>)
      send(sizeof(T) <= 2 ? kind::int16 : sizeof(T) == 4 ? kind::int32 : kind::int64, value);
    else if constexpr (sizeof(T) <= 4)
      send(kind::float32, __builtin_bit_cast(std::uint32_t, static_cast<float>(value)));
    else
      send(kind::float64, __builtin_bit_cast(std::uint64_t, static_cast<double>(value)));
  }
  template <class T, spoke::detail::require<std::is_enum_v<T> && std::is_convertible_v<T, int>> = 0>
  void put(const T& value) const {
    put(+value);
  }
  template <class T> void put(const T* pointer) const {
    if constexpr (std::is_same_v<T, char>)
      spoke::detail::send_text(grant_.channel, kind::text, pointer);
    else
      send(kind::pointer, reinterpret_cast<std::uintptr_t>(pointer));
  }
  template <class T, access::address_space Space, access::decorated Decoration>
  void put(const multi_ptr<T, Space, Decoration>& pointer) const {
    put(static_cast<const void*>(pointer.get()));
  }
  void put(stream_manipulator manipulator) const { send(kind::manipulator, manipulator); }
  void put(spoke::detail::stream_setting setting) const { send(setting.kind, setting.value); }

  template <class Derived, class T, int N>
  void put(const spoke::detail::elementwise::vec_interface<Derived, T, N>& vector) const {
    using shown = std::conditional_t<sizeof(T) == 1 && !std::is_same_v<T, bool>, int, T>;
    for (int i = 0; i < N; ++i) put_all(i == 0 ? "" : ", ", static_cast<shown>(static_cast<const Derived&>(vector)[i]));
  }
  template <class Derived, int N> void put(const spoke::detail::index_array<Derived, N>& index) const {
    for (int i = 0; i < N; ++i) put_all(i == 0 ? "{" : ", ", index[i]);
    put('}');
  }
  template <int N, bool WithOffset> void put(const item<N, WithOffset>& it) const {
    put_all("item(range: ", it.get_range(), ", id: ", it.get_id());
    if constexpr (WithOffset) put_all(", offset: ", it.get_offset());
    put(')');
  }
  template <int N> void put(const nd_range<N>& space) const {
    put_all("nd_range(global_range: ", space.get_global_range(), ", local_range: ", space.get_local_range(),
            ", offset: ", space.get_offset(), ')');
  }
  template <int N> void put(const nd_item<N>& it) const {
    put_all("nd_item(global_id: ", it.get_global_id(), ", local_id: ", it.get_local_id(), ')');
  }
  template <int N> void put(const group<N>& own) const {
    put_all("group(id: ", own.get_group_id(), ", global_range: ", own.get_global_range(),
            ", local_range: ", own.get_local_range(), ", group_range: ", own.get_group_range(), ')');
  }
  template <int N> void put(const h_item<N>& it) const {
    put_all("h_item(global: ", it.get_global(), ", logical_local: ", it.get_logical_local(),
            ", physical_local: ", it.get_physical_local(), ')');
  }
  template <class... Parts> void put_all(const Parts&... parts) const { (put(parts), ...); }

  /// Only for what the stream knows, so that a program can add its own operators.
  template <class T>
  friend auto operator<<(const stream& out, const T& value)
      -> decltype(spoke::detail::stream_writer::put(out, value), out) {
    spoke::detail::stream_writer::put(out, value);
    return out; // NOLINT(bugprone-return-const-ref-from-parameter): the specification's signature
  }

  std::size_t size_, work_item_size_;
  spoke::detail::stream_grant grant_;
};

} // namespace sycl

template <> struct std::hash<sycl::stream> : spoke::detail::identity_hash {};
