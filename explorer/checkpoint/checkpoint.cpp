#include "explorer/checkpoint/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <system_error>
#include <utility>

#include "explorer/checkpoint/piece.h"
#include "explorer/refusal.h"

namespace weft::explorer {
namespace {

namespace fs = std::filesystem;
using Piece = Manifest::Piece;

constexpr const char* manifest_name = "weft-checkpoint.json";
constexpr const char* draft_name = "weft-checkpoint.draft";

std::string piece_name(std::uint64_t serial, std::size_t rank, std::size_t first_layer) {
  return fmt::format("weft-{}-{}-{}.states", serial, rank, first_layer);
}

bool is_piece(const fs::path& path) {
  return path.filename().string().starts_with("weft-") && path.extension() == ".states";
}

/// Says how the identities differ, in words that follow "the checkpoint". A setting that is not listed is off.
std::string difference(const Identity& saved, const Identity& wanted) {
  Identity all = saved;
  all.insert(wanted.begin(), wanted.end());
  for (const auto& [name, ignored] : all) {
    const std::string was = saved.contains(name) ? saved.at(name) : "off";
    const std::string is = wanted.contains(name) ? wanted.at(name) : "off";
    if (was == is) continue;
    if (was.starts_with('#') || is.starts_with('#')) return fmt::format("is of another {}", name);
    return fmt::format("was made with {} {}, not {}", name, was, is);
  }
  return "was made with other settings";
}

/// Reads one rank's share of the pieces, whichever rank wrote them. They are listed by their layers.
class LayerReader {
 public:
  LayerReader(const fs::path& folder, const std::vector<Piece>& pieces, const Communicator& comm, std::size_t width)
      : folder_(folder), pieces_(pieces), width_(width), ranks_(comm.size()), unopened_(comm.rank()) {}

  /// Returns more states of the layer, until it has none; then the next layer's may be asked for.
  MutableStates next(std::size_t layer) {
    if (layer >= readers_end_) readers_.clear();
    for (; unopened_ < pieces_.size() && pieces_[unopened_].first == layer; unopened_ += ranks_) {
      readers_.emplace_back(folder_ / pieces_[unopened_].file, width_);
      readers_end_ = pieces_[unopened_].end;
    }
    for (; reading_ < readers_.size(); ++reading_) {
      if (const MutableStates states = readers_[reading_].next(buffer_); !states.empty()) return states;
    }
    reading_ = 0;
    return {};
  }

 private:
  const fs::path& folder_;
  const std::vector<Piece>& pieces_;
  std::size_t width_;
  std::size_t ranks_;
  std::size_t unopened_;
  std::deque<PieceReader> readers_;
  std::size_t readers_end_ = 0;
  std::size_t reading_ = 0;
  std::vector<Word> buffer_;
};

}  // namespace

Word fingerprint_of_level(const StateSpace& search, std::size_t depth) {
  std::vector<Word> sums(search.threads());
  search.for_each(depth, [&](std::size_t thread, States batch) { sums[thread] += fingerprint_of(batch); });
  return search.comm().sum({std::reduce(sums.begin(), sums.end())}).front();
}

Checkpoint::Checkpoint(fs::path folder, const Identity& identity, std::string digest, Communicator& comm)
    : folder_(std::move(folder)), digest_(std::move(digest)), comm_(comm) {
  const Identity wanted = abridged(identity);
  std::optional<std::string> error = together([&] {
    if (comm_.rank() == 0) claim(wanted);
  });
  if (!error) error = together([&] { verify(wanted); });
  if (error) throw Refusal(*error);
}

std::optional<std::string> Checkpoint::together(const std::function<void()>& action) const {
  std::string own;
  try {
    action();
  } catch (const Refusal& refusal) {
    own = fmt::format("the checkpoint in {} {}", folder_.string(), refusal.what());
  } catch (const std::system_error& error) {
    own = error.what();
  }
  for (std::string& error : comm_.gather(own)) {
    if (!error.empty()) return std::move(error);
  }
  return std::nullopt;
}

void Checkpoint::claim(const Identity& identity) {
  make_folder(folder_);
  if (!lock_.emplace(folder_, File::Mode::Read).try_lock()) throw Refusal("is in use by another weft");

  if (fs::exists(folder_ / manifest_name)) {
    if (read_manifest().snapshot.levels > 0) return;
  } else if (std::ranges::any_of(fs::directory_iterator(folder_), is_piece)) {
    throw Refusal(fmt::format("is damaged: {} is missing", manifest_name));
  }
  // An empty one later tells a crash from a lost manifest.
  commit({identity, digest_});
}

Manifest Checkpoint::read_manifest() const {
  const File file(folder_ / manifest_name, File::Mode::Read);
  std::string text(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  return Manifest::parse(text);
}

void Checkpoint::verify(const Identity& identity) {
  if (!fs::exists(folder_ / manifest_name)) throw Refusal("must be on a file system that all ranks see");
  manifest_ = read_manifest();
  if (manifest_.identity != identity)
    throw Refusal(difference(manifest_.identity, identity) + "; to start afresh, remove it or name another folder");
  for (std::size_t i = comm_.rank(); i < manifest_.pieces.size(); i += comm_.size()) {
    const Piece& piece = manifest_.pieces[i];
    if (!fs::exists(folder_ / piece.file)) throw Refusal(fmt::format("is damaged: {} is missing", piece.file));
    if (checksum_of(File(folder_ / piece.file, File::Mode::Read)) != piece.checksum)
      throw Refusal(fmt::format("is damaged: {} does not match its checksum", piece.file));
  }
}

SavedLevels Checkpoint::levels(const StateSpace& search, const Control& control) const {
  std::vector<Word> sums(snapshot().levels);
  bool is_last_begun = false;
  const std::optional<std::string> error = together([&] {
    LayerReader reader(folder_, manifest_.pieces, comm_, search.width());
    for (std::size_t layer = 0; layer <= snapshot().levels && !control.stopped(); ++layer) {
      for (MutableStates states = reader.next(layer); !states.empty() && !control.stopped();
           states = reader.next(layer)) {
        // Another release may have stored another state of each orbit.
        search.stepper(0).canonicalize(states);
        sums[std::min(layer, snapshot().final_layers())] += fingerprint_of(states);
        is_last_begun = is_last_begun || layer == snapshot().final_layers();
      }
    }
  });
  if (error) throw Refusal(*error);
  return {comm_.sum(sums), snapshot().counts.transitions, comm_.any(is_last_begun)};
}

bool Checkpoint::restore(StateSpace& search) {
  LayerReader reader(folder_, manifest_.pieces, comm_, search.width());
  if (!search.restore(manifest_.snapshot, std::bind_front(&LayerReader::next, &reader))) return false;
  if (search.snapshot().counts != manifest_.snapshot.counts)
    throw Refusal(fmt::format("the checkpoint in {} does not hold the states that it lists", folder_.string()));
  std::ranges::copy_if(manifest_.pieces, std::back_inserter(lasting_),
                       [&](const Piece& piece) { return piece.end <= manifest_.snapshot.final_layers(); });
  return true;
}

std::optional<std::string> Checkpoint::save(const StateSpace& search, std::string notes) {
  Manifest next{manifest_.identity, digest_, manifest_.serial + 1, search.snapshot(), std::move(notes), lasting_};
  std::optional<std::string> error;
  const auto add_pieces = [&](std::size_t first, std::size_t end) {
    std::string checksum;
    error = together(
        [&] { checksum = write_piece(folder_ / piece_name(next.serial, comm_.rank(), first), search, first, end); });
    std::size_t rank = 0;
    for (std::string& each : comm_.gather(checksum))
      next.pieces.push_back({piece_name(next.serial, rank++, first), first, end, std::move(each)});
  };
  const std::size_t saved = lasting_.empty() ? 0 : lasting_.back().end;
  if (saved < next.snapshot.final_layers()) add_pieces(saved, next.snapshot.final_layers());
  const std::vector<Piece> lasting = next.pieces;
  if (!error) add_pieces(next.snapshot.final_layers(), next.snapshot.layers());
  if (!error) {
    error = together([&] {
      if (comm_.rank() == 0) commit(next);
    });
  }
  if (!error) {
    manifest_ = std::move(next);
    lasting_ = lasting;
  }
  // If this fails, files linger until the next time.
  together([&] {
    if (comm_.rank() == 0) remove_unlisted();
  });
  return error;
}

void Checkpoint::commit(const Manifest& manifest) const {
  const std::string text = manifest.text();
  const File draft(folder_ / draft_name, File::Mode::Replace);
  draft.write(0, std::as_bytes(std::span(text)));
  draft.sync();
  // The names of the pieces must last before the manifest that lists them does.
  File(folder_, File::Mode::Read).sync();
  fs::rename(folder_ / draft_name, folder_ / manifest_name);
}

void Checkpoint::remove_unlisted() const {
  // The old pieces are needed until the new manifest is sure to last.
  File(folder_, File::Mode::Read).sync();
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    const bool is_listed = std::ranges::count(manifest_.pieces, path.filename().string(), &Piece::file) > 0;
    if ((is_piece(path) && !is_listed) || path.filename() == draft_name) fs::remove(path);
  }
}

}  // namespace weft::explorer
