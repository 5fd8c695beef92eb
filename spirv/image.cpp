// Encodes and decodes images.
#include "spirv/image.hpp"

#include "spirv/record_codec.hpp"

#include <algorithm>
#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace spoke::spirv {

// Each record's fields in their stored order, for both the encoder and the decoder.
void fields(auto& code, Argument& argument) {
  code(argument.kind, argument.offset, argument.size, argument.reads, argument.writes);
}

void fields(auto& code, Trap& trap) { code(trap.code, trap.message); }

void fields(auto& code, Specialization& constant) {
  code(constant.symbol, constant.key, constant.offset, constant.size);
}

void fields(auto& code, Manifest& manifest) {
  code(manifest.name, manifest.symbol, manifest.is_kernel, manifest.closure_size, manifest.arguments,
       manifest.pointer_offsets, manifest.features, manifest.required_group_size[0], manifest.required_group_size[1],
       manifest.required_group_size[2], manifest.required_sub_group_size, manifest.scratch_bytes_per_item,
       manifest.private_arena_bytes, manifest.imports, manifest.traps, manifest.required_aspects,
       manifest.hidden_offset, manifest.group_variable_bytes, manifest.specializations);
}

ByteRange range_of(ArgumentKind) { return {static_cast<std::uint8_t>(ArgumentKind::trap_record), "kind of argument"}; }

namespace {

constexpr std::string_view magic = "SPOKEIMG";
constexpr std::size_t version_offset = 8;
constexpr std::size_t size_offset = 12;
constexpr std::size_t hash_offset = 16;
constexpr std::size_t header_size = 32;
constexpr std::size_t alignment = 8;

[[noreturn]] void damaged(const std::string& reason) {
  throw Error(Error::Kind::malformed, "damaged kernel image: " + reason);
}

template <class T> T load(Bytes bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

/// The image at the start of `bytes`, whatever its version.
Bytes first_image(Bytes bytes) {
  if (bytes.size() < magic.size() || std::memcmp(bytes.data(), magic.data(), magic.size()) != 0)
    throw Error(Error::Kind::malformed, "not a kernel image: it does not start with " + std::string(magic));
  if (bytes.size() < header_size) damaged("it ends inside its header");
  const auto size = load<std::uint32_t>(bytes, size_offset);
  if (size < header_size || size % alignment != 0) damaged("its size cannot be " + std::to_string(size) + " bytes");
  if (size > bytes.size())
    damaged("it has " + std::to_string(bytes.size()) + " of its " + std::to_string(size) + " bytes");
  return bytes.first(size);
}

Bytes readable_image(Bytes bytes) {
  const Bytes image = first_image(bytes);
  const auto version = load<std::uint32_t>(image, version_offset);
  if (version == 0) damaged("its format version is 0");
  if (version > image_version)
    throw Error(Error::Kind::unsupported, "this kernel image has format version " + std::to_string(version) +
                                              ", but this Spoke reads up to " + std::to_string(image_version) +
                                              "; install a newer Spoke");
  return image;
}

/// The runtime copies closure bytes as the manifest says, so it must not point outside the closure.
void check_closure_offsets(const Manifest& manifest) {
  const auto check = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset + size > manifest.closure_size)
      damaged("the argument at offset " + std::to_string(offset) + " lies outside the closure of " +
              std::to_string(manifest.closure_size) + " bytes");
  };
  for (const Argument& argument : manifest.arguments) {
    if (argument.kind == ArgumentKind::value) check(argument.offset, argument.size);
    if (argument.kind == ArgumentKind::pointer || argument.kind == ArgumentKind::maybe_pointer)
      check(argument.offset, 8);
    if (argument.kind == ArgumentKind::launch_range && argument.offset > 2)
      damaged("a launch has no dimension " + std::to_string(argument.offset));
  }
  for (const std::uint32_t offset : manifest.pointer_offsets) check(offset, 8);
  if (manifest.hidden_offset != 0) check(manifest.hidden_offset, 16);
  if (manifest.is_kernel)
    for (const Specialization& constant : manifest.specializations) check(constant.offset, constant.size);
}

} // namespace

std::string ContentHash::hex() const {
  std::string text;
  for (const std::uint64_t half : {high, low})
    for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[(half >> shift) & 15U];
  return text;
}

ContentHash hash_bytes(Bytes bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::vector<unsigned char> encode_image(const Image& image) {
  Manifest manifest = image.manifest;
  Encoder encoder{std::vector<unsigned char>(header_size)};
  encoder(manifest, image.words);
  std::vector<unsigned char> bytes = std::move(encoder.bytes);
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  if (bytes.size() > UINT32_MAX) throw Error(Error::Kind::unsupported, "a kernel image cannot exceed 4 GiB");

  const auto size = static_cast<std::uint32_t>(bytes.size());
  const ContentHash hash = hash_bytes(Bytes(bytes).subspan(header_size));
  std::ranges::copy(magic, bytes.begin());
  std::memcpy(&bytes[version_offset], &image_version, sizeof image_version);
  std::memcpy(&bytes[size_offset], &size, sizeof size);
  std::memcpy(&bytes[hash_offset], &hash, sizeof hash);
  return bytes;
}

Image decode_image(Bytes bytes) {
  const Bytes stored = readable_image(bytes);
  if (hash_bytes(stored.subspan(header_size)) != peek_hash(stored)) damaged("its contents do not match its hash");
  Image image;
  Decoder decoder(stored, header_size, "kernel image");
  decoder(image.manifest, image.words);
  if (decoder.rest().size() >= alignment) damaged("it has bytes left over after its SPIR-V");
  check_closure_offsets(image.manifest);
  return image;
}

ContentHash peek_hash(Bytes bytes) { return load<ContentHash>(readable_image(bytes), hash_offset); }

Manifest peek_manifest(Bytes bytes) {
  Manifest manifest;
  Decoder decoder(readable_image(bytes), header_size, "kernel image");
  decoder(manifest);
  check_closure_offsets(manifest);
  return manifest;
}

std::vector<Bytes> split_image_section(Bytes section) {
  std::vector<Bytes> images;
  for (std::size_t position = 0; position < section.size();) {
    if (section[position] == 0) {
      ++position;
      continue;
    }
    try {
      images.push_back(first_image(section.subspan(position)));
    } catch (const Error& error) {
      throw Error(error.kind(), "at byte " + std::to_string(position) + " of section " + std::string(image_section) +
                                    ": " + error.what());
    }
    position += images.back().size();
  }
  return images;
}

} // namespace spoke::spirv
