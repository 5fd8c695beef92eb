// What a kernel bundle can be asked.
#include "runtime/core/kernel_info.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <algorithm>

namespace spoke::detail {
namespace {

template <sycl::bundle_state State> auto typed(const std::vector<shared_state>& images) {
  std::vector<sycl::device_image<State>> all;
  all.reserve(images.size());
  for (const shared_state& image : images) all.push_back(internals::make<sycl::device_image<State>>(image));
  return all;
}

bool suits(const Image* image, const sycl::device* on) {
  return image != nullptr && (on == nullptr || std::ranges::count(image->devices, *on) != 0);
}

bool reads_constant(const Image& image, const void* id) {
  return image.kernel && std::ranges::any_of(forms_of(named(*image.kernel)), [&](device_code* code) {
           return std::ranges::any_of(core::specializations_of(*code),
                                      [&](const core::SpecializationUse& use) { return !id || use.id == id; });
         });
}

} // namespace

BundleState::BundleState(sycl::bundle_state state, sycl::context owner, std::vector<sycl::device> members,
                         std::vector<shared_state> parts, Specializations values)
    : context(std::move(owner)), devices(std::move(members)), images(std::move(parts)), values_(std::move(values)) {
  using enum sycl::bundle_state;
  switch (state) {
  case input: typed_images_ = typed<input>(images); break;
  case object: typed_images_ = typed<object>(images); break;
  case executable: typed_images_ = typed<executable>(images); break;
  }
  for (const shared_state& part : images)
    if (const Image& image = state_as<ImageState>(part); image.kernel) by_tag_[named(*image.kernel).tag] = &image;
}

const Image* BundleState::find(const void* tag) const {
  const auto found = by_tag_.find(tag);
  return found == by_tag_.end() ? nullptr : found->second;
}

const void* BundleState::typed_images() const {
  return std::visit([](const auto& all) -> const void* { return all.data(); }, typed_images_);
}

Specializations BundleState::values() const {
  const std::lock_guard lock(mutex_);
  return values_;
}

const void* BundleState::value_of(const void* id) const {
  const std::lock_guard lock(mutex_);
  return values_.value_of(id);
}

void BundleState::set_value(const void* id, const void* value, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  values_.set(id, value, bytes);
}

device_code& code_of(const sycl::kernel_id& kernel) {
  const std::vector<device_code*> forms = forms_of(named(kernel));
  if (forms.empty()) fail(sycl::errc::invalid, "The library of kernel '" + named(kernel).name + "' was unloaded.");
  return *forms.front();
}

bool image_has(const shared_state& image, const sycl::kernel_id& kernel, const sycl::device* on) noexcept {
  return state_as<ImageState>(image).kernel == kernel && suits(&state_as<ImageState>(image), on);
}

// NOLINTBEGIN(bugprone-exception-escape): the specification makes these noexcept.
bool any_bundle::empty() const noexcept { return image_count() == 0; }
sycl::context any_bundle::get_context() const noexcept { return state_of(*this).context; }
std::vector<sycl::device> any_bundle::get_devices() const noexcept { return state_of(*this).devices; }
const void* any_bundle::images() const noexcept { return state_of(*this).typed_images(); }
std::size_t any_bundle::image_count() const noexcept { return state_of(*this).images.size(); }

bool any_bundle::has_kernel(const sycl::kernel_id& kernel) const noexcept {
  return has_named(named(kernel).tag, nullptr);
}

bool any_bundle::has_kernel(const sycl::kernel_id& kernel, const sycl::device& target) const noexcept {
  return has_named(named(kernel).tag, &target);
}

bool any_bundle::has_named(const void* tag, const sycl::device* on) const noexcept {
  return suits(state_of(*this).find(tag), on);
}

bool any_bundle::reads(const void* id) const noexcept {
  return std::ranges::any_of(state_of(*this).images, [&](const shared_state& image) {
    return reads_constant(state_as<ImageState>(image), id);
  });
}
// NOLINTEND(bugprone-exception-escape)

std::vector<sycl::kernel_id> any_bundle::get_kernel_ids() const {
  std::vector<sycl::kernel_id> ids;
  for (const shared_state& image : state_of(*this).images)
    if (const auto& kernel = state_as<ImageState>(image).kernel) ids.push_back(*kernel);
  return ids;
}

sycl::kernel any_bundle::kernel_for(const sycl::kernel_id& kernel) const {
  if (!has_kernel(kernel))
    fail(sycl::errc::invalid, "The bundle does not have kernel '" + named(kernel).name + "'. Ask has_kernel first.");
  return internals::make<sycl::kernel>(make_state<KernelState>(state_, kernel, nullptr));
}

const void* any_bundle::value_of(const void* id) const { return state_of(*this).value_of(id); }

void any_bundle::set_value(const void* id, const void* value, std::size_t bytes) {
  state_of(*this).set_value(id, value, bytes);
}

} // namespace spoke::detail
