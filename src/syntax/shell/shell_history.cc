#include "syntax/shell/shell_history.h"

#include <algorithm>
#include <utility>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kLongestFolder = 512;  // keeps a script of many commands linear

/// Without the words that only say how to run it.
std::span<const Word> bare_command(std::span<const Word> command) {
  while (command.size() > 1 && among({"sudo", "builtin", "command", "time"}, command[0].text))
    command = command.subspan(1);
  return command;
}

bool downloads(std::span<const Word> command) {
  const std::string_view program = last_part(command[0].text, '/');
  const auto is_clone = [](const Word& word) { return word.text == "clone"; };
  const std::span<const Word> verbs = command.first(std::min<std::size_t>(command.size(), 4));
  return among({"wget", "curl"}, program) ||
         (among({"git", "gh"}, program) && std::ranges::any_of(verbs, is_clone));
}

/// As the shell's `cd` joins them, by the names alone.
std::string folder_after(std::string_view from, std::string_view step) {
  const std::string whole =
      step.starts_with('/') || from.empty() ? std::string(step) : concat(from, "/", step);
  std::vector<std::string_view> parts;
  for (const std::string_view part : split(whole, "/")) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".") {
      parts.push_back(part);
    }
  }
  return concat(whole.starts_with('/') ? "/" : "", join(parts, "/"));
}

/// The `$(...)`, `${...}` or backquoted command that `text` begins with; else empty.
std::string_view leading_expansion(std::string_view text) {
  text = text.substr(0, kLongestFolder);
  if (text.starts_with('`')) return text.substr(0, text.find('`', 1) + 1);
  if (text.starts_with("${")) return text.substr(0, text.find('}') + 1);
  for (std::size_t at = 1, depth = 0; text.starts_with("$(") && at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return text.substr(0, at + 1);
  }
  return {};
}

/// The way from the script's own folder, for `$(dirname "$0")`, `${0%/*}`,
/// `$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)` and their like.
std::optional<std::string> way_from_script(std::string_view expansion) {
  std::size_t names_cut = 0;
  bool names_script = false;
  std::string onward;
  for (const std::string_view word : split(expansion, " \t$(){}`\"';&>%")) {
    if (among({"0", "BASH_SOURCE", "BASH_SOURCE[0]", "BASH_SOURCE[0]:-", "BASH_SOURCE:-"}, word)) {
      names_script = true;
    } else if (among({"dirname", "/*"}, word)) {
      ++names_cut;
    } else if (word.starts_with("/..") && onward.empty()) {
      onward = word.substr(1);
    } else if (!among(
                   {"cd", "pwd", "readlink", "realpath", "-f", "-P", "--", "/dev/null", "1", "2"},
                   word)) {
      return std::nullopt;
    }
  }
  if (!names_script || names_cut == 0 || (names_cut > 1 && !onward.empty())) return std::nullopt;
  while (--names_cut > 0) onward += "../";
  return onward;
}

}  // namespace

bool changes_folder(const Command& command) {
  return !command.empty() && among({"cd", "pushd", "popd"}, bare_command(command)[0].text);
}

ShellHistory::Folder ShellHistory::reached_by(const Word& target) const {
  if (target.text == "-") return previous_;
  Folder from = target.text.starts_with('/') ? Folder{} : now_;
  std::string_view step = target.text;
  if (step.starts_with(kUnknownPart) && !target.offsets.empty() &&
      target.offsets[0] < text_.size()) {
    from = {way_from_script(leading_expansion(text_.substr(target.offsets[0]))), true};
    step.remove_prefix(1);
    if (!step.empty() && !step.starts_with('/')) return {std::nullopt};
    step.remove_prefix(std::min(step.find_first_not_of('/'), step.size()));
  }
  const bool is_plain = step.find(kUnknownPart) == kNone && step.find_first_of("~*?+{") == kNone;
  if (!from.path || !is_plain || from.path->size() + step.size() > kLongestFolder)
    return {std::nullopt};
  return {folder_after(*from.path, step), from.starts_at_script};
}

void ShellHistory::run(const Command& command) {
  if (command.empty()) return;
  const std::span<const Word> words = bare_command(command);
  has_downloaded_ = has_downloaded_ || downloads(words);
  if (!changes_folder(command)) return;
  const auto target = std::find_if(words.begin() + 1, words.end(), [](const Word& word) {
    return word.text == "-" || !word.text.starts_with('-');
  });
  Folder next = target == words.end() ? Folder{std::nullopt} : reached_by(*target);
  if (words[0].text == "pushd") pushed_.push_back(now_);
  if (words[0].text == "popd" && !pushed_.empty()) {
    next = std::move(pushed_.back());
    pushed_.pop_back();
  }
  previous_ = std::exchange(now_, std::move(next));
}

void ShellHistory::pass(BlockEdge::Kind edge) {
  using enum BlockEdge::Kind;
  if (edge != end) {
    blocks_.push_back({edge, now_, pushed_.size()});
    if (edge == function) ++open_functions_;
    return;
  }
  if (blocks_.empty()) return;
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  if (block.kind == function) --open_functions_;
  if (pushed_.size() != block.pushed) pushed_.clear();
  if (now_ == block.before) return;
  has_moving_function_ = has_moving_function_ || block.kind == function;
  now_ = block.kind == subshell ? block.before : Folder{std::nullopt};
  previous_ = {std::nullopt};
}

void ShellHistory::leave_own_shell() {
  while (!blocks_.empty()) pass(BlockEdge::Kind::end);
  has_moving_function_ = false;
}

void ShellHistory::describe(CommandLine& launch, bool moves_later) const {
  const bool is_unsure = has_moving_function_ || (open_functions_ > 0 && moves_later);
  launch.folder = is_unsure ? std::nullopt : now_.path;
  launch.folder_starts_at_script = launch.folder && now_.starts_at_script;
  launch.follows_download = has_downloaded_;
}

}  // namespace trainargs
