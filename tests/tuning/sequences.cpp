// Random sequences of launches leave the same bits as a plain loop does, whatever SPOKE_TUNE forces.
#include "model.hpp"

#include <cstdlib>

using namespace tuning_test;
using sycl::id;
using sycl::range;

namespace {

float as_number(Word word) { return sycl::bit_cast<float>((word & 0x7FFFFFU) | 0x3F800000U); }

void element_wise(Model& model, std::size_t n) {
  const Span out = model.any(n), a = model.same_or_apart(out), b = model.same_or_apart(out);
  const auto salt = model.one_of<Word>({3, 3, 5});
  switch (model.below(4)) {
  case 0:
    return model.launch(range(n), [=](id<1> i, Word* o, Word* x, Word* y) { o[i] = x[i] * salt + y[i]; }, out, a, b);
  case 1:
    return model.launch(
        range(n),
        [](id<1> i, Word* o, Word* x, Word* y) { o[i] = sycl::bit_cast<Word>(as_number(x[i]) * as_number(y[i])); }, out,
        a, b);
  case 2:
    return model.launch(
        range(n),
        [](id<1> i, Word* o, Word* x) {
          o[i] = sycl::bit_cast<Word>(sycl::bit_cast<float>((x[i] & 0x4F7FFFFFU) | 0x30000000U) + 0.1F);
        },
        out, a);
  default:
    return model.launch(
        range(n),
        [=](id<1> at, Word* o, Word* x) {
          const int i = int(at);
          o[i] ^= salt;
          if (x[i] % salt != 0) o[i] += x[i] >> 3;
        },
        out, a);
  }
}

void other_elements(Model& model, std::size_t n) {
  const Span out = model.any(2 * n), a = model.apart_from(out, 2 * n);
  const int size = int(n), shift = model.one_of({0, 0, 1, 2});
  switch (model.below(7)) {
  case 0:
    return model.launch(
        range(n),
        [=](id<1> at, Word* o, Word* x) {
          if (const int i = int(at); i > 0 && i < size - 1) o[i] = x[i - 1] + x[i + 1];
        },
        out, a);
  case 1: return model.launch(range(n), [=](id<1> i, Word* o, Word* x) { o[i] += x[n - 1 - i]; }, out, a);
  case 2:
    return model.launch(range(n), [=](id<1> i, Word* o, Word* x) { o[2 * i] = x[2 * i + 1] + o[2 * i + 1]; }, out, a);
  case 3: return model.launch(range(n), [=](id<1> i, Word* o, Word* x) { o[i] -= x[shift]; }, out, a);
  case 4: return model.launch(range(n), [=](id<1> i, Word* o, Word* x) { o[i] = x[x[i] % n]; }, out, a);
  case 5:
    return model.launch(
        range(n), [=](id<1> i, Word* o, Word* x) { o[int(i) + shift] += x[std::uint8_t(i)]; }, out,
        model.apart_from(out, std::max<std::size_t>(n, 256)));
  default:
    return model.launch(
        range(n), [](id<1> i, Word* o, Word* x) { o[i] += reinterpret_cast<unsigned char*>(x)[i]; }, out, a);
  }
}

void loops(Model& model, std::size_t n) {
  const Span out = model.any(n), a = model.apart_from(out, n + 8), b = model.apart_from(out, 8);
  const int turns = model.one_of({0, 3, 3, 7});
  switch (model.below(3)) {
  case 0:
    return model.launch(
        range(n),
        [=](id<1> i, Word* o, Word* x, Word* y) {
          for (int k = 0; k < turns; ++k) o[i] += x[i + k] * y[k];
        },
        out, a, b);
  case 1:
    return model.launch(
        range(n),
        [=](id<1> i, Word* o, Word* x, Word* y) {
          Word sum = 0;
          for (Word k = 0; k < x[i] % 5; ++k) sum += y[k];
          o[i] = sum;
        },
        out, a, b);
  default:
    return model.launch(
        range(n),
        [=](id<1> i, Word* o, Word* x, Word* y) {
          Word own[4] = {1, 2, 3, 4};
          o[i] += 1;
          for (int k = 0; k < turns; ++k) {
            if (x[i + k] % 3 == 0) own[x[i] % 4] += y[k];
            if (y[k] % 7 == 0) break;
          }
          o[i] ^= own[x[i + 1] % 4];
        },
        out, a, b);
  }
}

void matrices(Model& model, range<2> size) {
  const std::size_t rows = size[0], columns = size[1], pitch = columns + model.one_of({0, 0, 0, 3}),
                    area = (rows + 3) * (columns + 3);
  const Span out = model.any(area), a = model.apart_from(out, area);
  switch (model.below(4)) {
  case 0:
    return model.launch(
        size, [=](id<2> i, Word* o, Word* x) { o[i[0] * pitch + i[1]] += 3 * x[i[0] * pitch + i[1]]; }, out,
        model.same_or_apart(out));
  case 1:
    return model.launch(
        size, [=](id<2> i, Word* o, Word* x) { o[i[1] * rows + i[0]] = x[i[0] * pitch + i[1]]; }, out, a);
  case 2:
    return model.launch(
        size,
        [=, width = int(pitch)](id<2> i, Word* o, Word* x) {
          const int row = int(i[0]), column = int(i[1]);
          if (row != 0 && column != 0)
            o[row * width + column] = x[(row - 1) * width + column] - x[row * width + column - 1];
        },
        out, a);
  default:
    return model.launch(
        size,
        [=](id<2> i, Word* o, Word* x, Word* y) {
          for (std::size_t k = 0; k < std::min(rows, columns); ++k)
            o[i[0] * pitch + i[1]] += x[i[0] * pitch + k] * y[k * pitch + i[1]];
        },
        out, a, model.apart_from(out, area));
  }
}

void boxes(Model& model, range<2> size) {
  const range<3> box(3, size[0], size[1]);
  const Span out = model.any(box.size());
  model.launch(
      box,
      [=](id<3> i, Word* o, Word* x) {
        const std::size_t at = (i[0] * box[1] + i[1]) * box[2] + i[2];
        o[at] = x[at] + Word(i[0] + 5 * i[1] + 77 * i[2]);
      },
      out, model.same_or_apart(out));
}

void in_groups(Model& model, std::size_t n) {
  const auto width = model.one_of<std::size_t>({8, 8, 6});
  const std::size_t count = (n + width - 1) / width * width;
  const Span out = model.any(count), a = model.same_or_apart(out);
  Word *o = model.on_device(out), *x = model.on_device(a), *expected = model.on_host(out);
  const std::vector<Word> old(model.on_host(a), model.on_host(a) + count);
  if (model.below(3) != 0) {
    model.queue.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_group(0) * item.get_local_range(0) + item.get_local_id(0);
      o[i] = x[item.get_global_id(0)] + Word(item.get_local_id(0) + item.get_global_range(0));
    });
    for (std::size_t i = 0; i < count; ++i) expected[i] = old[i] + Word(i % width + count);
    return;
  }
  model.queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<Word> tile(width, group);
    group.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0), lane = item.get_local_id(0);
      tile[lane] = i < n ? x[i] : 7;
      sycl::group_barrier(item.get_group());
      if (i < n) o[i] = tile[width - 1 - lane] + tile[0];
    });
  });
  const auto tile = [&](std::size_t i) { return i < n ? old[i] : 7; };
  for (std::size_t i = 0; i < n; ++i) expected[i] = tile(i - i % width + width - 1 - i % width) + tile(i - i % width);
}

void histogram(Model& model, std::size_t n) {
  const Span bins = model.any(4), a = model.apart_from(bins, n);
  model.launch(
      range(n),
      [](id<1> i, Word* o, Word* x) {
        sycl::atomic_ref<Word, sycl::memory_order::relaxed, sycl::memory_scope::device>(o[x[i] % 4]) += 1;
      },
      bins, a);
}

template <int D> void reduce(Model& model, range<D> size) {
  const Span total = model.any(1), a = model.apart_from(total, size.size() + 1);
  const Word* x = model.on_device(a);
  const std::size_t shift = model.one_of({0, 0, 0, 1});
  model.queue.parallel_for(size, sycl::reduction(model.on_device(total), sycl::plus<>()),
                           [=](sycl::item<D> item, auto& sum) { sum += x[item.get_linear_id() + shift] * 3; });
  for (std::size_t i = 0; i < size.size(); ++i) *model.on_host(total) += model.on_host(a)[i + shift] * 3;
}

void reduce_floats(Model& model, std::size_t n) {
  const Span a = model.any(n);
  const Word* x = model.on_device(a);
  float found = 0;
  double expected = 0;
  {
    sycl::buffer<float> total(&found, 1);
    model.queue.submit([&](sycl::handler& group) {
      group.parallel_for(range(n), sycl::reduction(total, group, sycl::plus<>()),
                         [=](id<1> i, auto& sum) { sum += as_number(x[i]); });
    });
  }
  for (std::size_t i = 0; i < n; ++i) expected += as_number(model.on_host(a)[i]);
  REQUIRE(found == doctest::Approx(expected).epsilon(1e-4));
}

void host_steps_in(Model& model, std::size_t n) {
  const Span out = model.any(n), a = model.apart_from(out, n);
  if (model.below(2) == 0) return model.check(out);
  model.queue.copy(model.on_device(a), model.on_device(out), n);
  std::copy_n(model.on_host(a), n, model.on_host(out));
}

void run_sequence(unsigned seed) {
  Model model(seed);
  const auto n = model.one_of<std::size_t>({1, 7, 64, 257, 1024, 1024, 2049});
  const auto size = model.one_of<range<2>>({{16, 32}, {16, 32}, {9, 37}, {1, 5}, {33, 1}});
  const bool is_flat = model.below(4) != 0;
  for (std::size_t steps = 2 + model.below(5); steps > 0; --steps) {
    const std::size_t kind = model.below(20);
    if (kind == 0)
      host_steps_in(model, n);
    else if (kind == 1)
      model.below(2) == 0 ? histogram(model, n) : reduce_floats(model, n);
    else if (kind < 5)
      is_flat ? reduce(model, range(n)) : reduce(model, size);
    else if (!is_flat)
      kind < 8 ? boxes(model, size) : matrices(model, size);
    else if (kind < 7)
      loops(model, n);
    else if (kind < 10)
      other_elements(model, n);
    else
      seed % 5 == 0 ? in_groups(model, n) : element_wise(model, n);
  }
  model.check_all();
}

unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoul(text, nullptr, 10) : otherwise;
}

} // namespace

TEST_CASE("random sequences of launches give the bits of a plain loop") {
  const unsigned first = setting("SPOKE_FIRST_SEED", 0);
  for (unsigned seed = first; seed < first + setting("SPOKE_SEEDS", 40); ++seed) {
    CAPTURE(seed);
    // The first time, building a kernel keeps it from joining the one before.
    run_sequence(seed);
    run_sequence(seed);
  }
}

TEST_CASE("work-items may leave a loop at different times after they have stored") {
  Model model(0);
  const auto body = [turns = 2 + model.below(5)](id<1> i, Word* o, Word* x) {
    o[i] += 1;
    for (std::size_t k = 0; k < turns && x[i + k] % 3 != 0; ++k) o[i] ^= x[i + k];
  };
  model.launch(range(1024), body, Span{0, 1024}, Span{Model::array_words, 1032});
  model.check_all();
}
