// Walks a box of elements, last dimension fastest, skipping the parts of the buffer that lie outside it.
#pragma once

#include <sycl/id.hpp>

#include <iterator>

namespace spoke::detail::accessors {

template <class Value, int Rank> class box_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using pointer = Value*;
  using reference = Value&;

  box_iterator() = default;
  box_iterator(Value* first, const sycl::range<Rank>& range, const sycl::range<Rank>& extent)
      : first_(first), range_(range), extent_(extent) {}
  template <class Other, require<std::is_same_v<const Other, Value> && !std::is_const_v<Other>> = 0>
  box_iterator(const box_iterator<Other, Rank>& other)
      : first_(other.first_), range_(other.range_), extent_(other.extent_), position_(other.position_) {}

  pointer operator->() const {
    if (range_[1] == extent_[1] && range_[Rank - 1] == extent_[Rank - 1]) return first_ + position_;
    return first_ + linearize(delinearize(static_cast<std::size_t>(position_), range_), extent_);
  }
  reference operator*() const { return *operator->(); }
  reference operator[](difference_type n) const { return *(*this + n); }

  box_iterator& operator+=(difference_type n) {
    position_ += n;
    return *this;
  }
  box_iterator& operator-=(difference_type n) { return *this += -n; }
  box_iterator& operator++() { return *this += 1; }
  box_iterator& operator--() { return *this -= 1; }
  box_iterator operator++(int) { return (*this += 1) - 1; }
  box_iterator operator--(int) { return (*this -= 1) + 1; }

  friend box_iterator operator+(box_iterator a, difference_type n) { return a += n; }
  friend box_iterator operator+(difference_type n, box_iterator a) { return a += n; }
  friend box_iterator operator-(box_iterator a, difference_type n) { return a -= n; }
  friend difference_type operator-(const box_iterator& a, const box_iterator& b) { return a.position_ - b.position_; }
  friend bool operator==(const box_iterator& a, const box_iterator& b) { return a.position_ == b.position_; }
  friend bool operator!=(const box_iterator& a, const box_iterator& b) { return a.position_ != b.position_; }
  friend bool operator<(const box_iterator& a, const box_iterator& b) { return a.position_ < b.position_; }
  friend bool operator>(const box_iterator& a, const box_iterator& b) { return a.position_ > b.position_; }
  friend bool operator<=(const box_iterator& a, const box_iterator& b) { return a.position_ <= b.position_; }
  friend bool operator>=(const box_iterator& a, const box_iterator& b) { return a.position_ >= b.position_; }

private:
  template <class, int> friend class box_iterator;

  Value* first_ = nullptr;
  sycl::range<Rank> range_, extent_;
  difference_type position_ = 0;
};

} // namespace spoke::detail::accessors
