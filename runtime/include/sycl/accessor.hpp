// An accessor: a command's use of a buffer.
#pragma once

#include <spoke/detail/accessor_base.hpp>
#include <sycl/access_tags.hpp>

namespace sycl {

template <class DataT, int Dimensions = 1, access_mode AccessMode = spoke::detail::default_mode<DataT>,
          target AccessTarget = target::device, access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor : public spoke::detail::accessor_base<spoke::detail::accessed<DataT, AccessMode>, Dimensions,
                                                     spoke::detail::device_window<spoke::detail::rank_of<Dimensions>>,
                                                     AccessMode == access_mode::atomic> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read, "const elements can only be read");
  static_assert(AccessTarget != target::constant_buffer || AccessMode == access_mode::read,
                "a constant buffer can only be read");
  static_assert(AccessTarget != target::image && AccessTarget != target::host_image &&
                    AccessTarget != target::image_array,
                "Spoke does not implement images; use a buffer");
  static constexpr int rank = spoke::detail::rank_of<Dimensions>;
  using base = typename accessor::accessor_base;

public:
  using value_type = spoke::detail::accessed<DataT, AccessMode>;
  template <access::decorated IsDecorated> using accessor_ptr = global_ptr<value_type, IsDecorated>;

  accessor() = default;

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, const property_list& properties = {})
      : base(window(source, nullptr, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, Tag, const property_list& properties = {})
      : base(window(source, nullptr, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, const property_list& properties = {})
      : base(window(source, nullptr, extent, {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, Tag, const property_list& properties = {})
      : base(window(source, nullptr, extent, {}, properties)) {}

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, id<rank> offset,
           const property_list& properties = {})
      : base(window(source, nullptr, extent, offset, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, id<rank> offset, Tag,
           const property_list& properties = {})
      : base(window(source, nullptr, extent, offset, properties)) {}

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, const property_list& properties = {})
      : base(window(source, &group, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, Tag, const property_list& properties = {})
      : base(window(source, &group, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, range<rank> extent,
           const property_list& properties = {})
      : base(window(source, &group, extent, {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, range<rank> extent, Tag,
           const property_list& properties = {})
      : base(window(source, &group, extent, {}, properties)) {}

  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, range<rank> extent, id<rank> offset,
           const property_list& properties = {})
      : base(window(source, &group, extent, offset, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  accessor(buffer<T, rank, AllocatorT>& source, handler& group, range<rank> extent, id<rank> offset, Tag,
           const property_list& properties = {})
      : base(window(source, &group, extent, offset, properties)) {}

  template <class T, access_mode Mode, access::placeholder Placeholder,
            spoke::detail::require<spoke::detail::accessor_converts<T, Mode, DataT, AccessMode>> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder>& other)
      : base(spoke::detail::internals::state(other)) {}

  SPOKE_ASSIGNS_TO_ELEMENT(accessor)

  void swap(accessor& other) noexcept { std::swap(this->state_, other.state_); }
  bool is_placeholder() const { return this->state_.is_placeholder; }
  id<rank> get_offset() const { return this->state_.offset; }

  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::host_task)
      return this->origin();
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT*>(this->origin()));
    else
      return global_ptr<value_type>(this->origin());
  }
  template <access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->origin());
  }

private:
  template <class Buffer>
  static spoke::detail::device_window<rank> window(const Buffer& source, handler* group, const range<rank>& extent,
                                                   const id<rank>& offset, const property_list& properties) {
    return {spoke::detail::box_in<value_type>(source, extent, offset, properties),
            spoke::detail::internals::state(source),
            sizeof(DataT),
            AccessMode,
            AccessTarget,
            group};
  }
};

#define SPOKE_GUIDES(...)                                                                                              \
  template <class T, int D, class A> accessor(__VA_ARGS__, const property_list& = {}) -> accessor<T, D>;               \
  template <class T, int D, class A, class Tag>                                                                        \
  accessor(__VA_ARGS__, Tag, const property_list& = {}) -> accessor<T, D, Tag::mode, Tag::where>;
SPOKE_GUIDES(buffer<T, D, A>&)
SPOKE_GUIDES(buffer<T, D, A>&, spoke::detail::as_given<range<D>>)
SPOKE_GUIDES(buffer<T, D, A>&, spoke::detail::as_given<range<D>>, spoke::detail::as_given<id<D>>)
SPOKE_GUIDES(buffer<T, D, A>&, handler&)
SPOKE_GUIDES(buffer<T, D, A>&, handler&, spoke::detail::as_given<range<D>>)
SPOKE_GUIDES(buffer<T, D, A>&, handler&, spoke::detail::as_given<range<D>>, spoke::detail::as_given<id<D>>)
#undef SPOKE_GUIDES

} // namespace sycl

namespace spoke::detail {
template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder Placeholder>
inline constexpr property_owner property_owner_of<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>> =
    property_owner::accessor;
} // namespace spoke::detail

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder Placeholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>> : spoke::detail::identity_hash {};
