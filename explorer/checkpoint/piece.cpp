#include "explorer/checkpoint/piece.h"

#define XXH_STATIC_LINKING_ONLY
#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <system_error>

namespace weft::explorer {
namespace {

static_assert(std::endian::native == std::endian::little, "words are saved as they lie in memory");

constexpr std::size_t buffer_bytes = std::size_t{1} << 20U;

std::string in_hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0)
    throw std::system_error(std::make_error_code(std::errc::io_error), ZSTD_getErrorName(result));
  return result;
}

class PieceWriter {
 public:
  explicit PieceWriter(const std::filesystem::path& path) : file_(path, File::Mode::Replace) {
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1));
    XXH3_128bits_reset(&checksum_);
  }

  void write(std::span<const Word> words) {
    for (ZSTD_inBuffer in{words.data(), words.size_bytes(), 0}; in.pos < in.size;) compress(in, ZSTD_e_continue);
  }

  std::string finish() {
    for (ZSTD_inBuffer nothing{}; compress(nothing, ZSTD_e_end) > 0;) continue;
    file_.sync();
    return in_hexadecimal(XXH3_128bits_digest(&checksum_));
  }

 private:
  std::size_t compress(ZSTD_inBuffer& in, ZSTD_EndDirective directive) {
    ZSTD_outBuffer out{output_.data(), output_.size(), 0};
    const std::size_t unwritten = checked(ZSTD_compressStream2(context_.get(), &out, &in, directive));
    file_.write(size_, std::span(output_).first(out.pos));
    XXH3_128bits_update(&checksum_, output_.data(), out.pos);
    size_ += out.pos;
    return unwritten;
  }

  XXH3_state_t checksum_{};
  File file_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::vector<std::byte> output_{buffer_bytes};
  std::uint64_t size_ = 0;
};

}  // namespace

std::string checksum_of(std::string_view bytes) { return in_hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

std::string checksum_of(const File& file) {
  XXH3_state_t checksum{};
  XXH3_128bits_reset(&checksum);
  std::vector<std::byte> buffer;
  for (std::uint64_t offset = 0, size = file.size(); offset < size; offset += buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(buffer_bytes, size - offset));
    file.read(offset, buffer);
    XXH3_128bits_update(&checksum, buffer.data(), buffer.size());
  }
  return in_hexadecimal(XXH3_128bits_digest(&checksum));
}

Word fingerprint_of(States states) {
  Word sum = 0;
  for (std::size_t i = 0; i < states.size(); ++i) sum += XXH3_64bits(states[i].data(), states[i].size_bytes());
  return sum;
}

std::string write_piece(const std::filesystem::path& path, const StateSpace& search, std::size_t first,
                        std::size_t end) {
  PieceWriter writer(path);
  std::vector<Word> buffer;
  for (std::size_t layer = first; layer < end; ++layer) {
    const std::vector<Segment> segments = search.layer(layer);
    const Word count = states_in(segments);
    writer.write({&count, 1});
    for (const Segment segment : segments) writer.write(search.read(segment, buffer).words());
  }
  return writer.finish();
}

PieceReader::PieceReader(const std::filesystem::path& path, std::size_t width)
    : file_(path, File::Mode::Read), width_(width), context_(ZSTD_createDCtx()) {}

void PieceReader::Free::operator()(ZSTD_DCtx_s* context) const { ZSTD_freeDCtx(context); }

MutableStates PieceReader::next(std::vector<Word>& buffer) {
  if (!is_in_layer_) read({&left_, 1});
  const std::size_t count = std::min<std::uint64_t>(left_, (buffer_bytes / sizeof(Word) / width_) + 1);
  left_ -= count;
  is_in_layer_ = count > 0;
  buffer.resize(count * width_);
  read(buffer);
  return {buffer.data(), count, width_};
}

void PieceReader::read(std::span<Word> words) {
  for (ZSTD_outBuffer out{words.data(), words.size_bytes(), 0}; out.pos < out.size;) {
    if (consumed_ == input_.size()) {
      input_.resize(std::min<std::uint64_t>(ZSTD_DStreamInSize(), file_.size() - offset_));
      file_.read(offset_, input_);
      offset_ += input_.size();
      consumed_ = 0;
    }
    ZSTD_inBuffer in{input_.data(), input_.size(), consumed_};
    const std::size_t before = out.pos;
    checked(ZSTD_decompressStream(context_.get(), &out, &in));
    if (input_.empty() && out.pos == before)
      throw std::system_error(std::make_error_code(std::errc::io_error), "a checkpoint's file ends too soon");
    consumed_ = in.pos;
  }
}

}  // namespace weft::explorer
